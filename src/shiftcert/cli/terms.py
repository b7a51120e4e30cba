"""The library's answers in the command's terms: a gate's refusal, and options as flags."""

from shiftcert.errors import OPTION


class Rejected(Exception):
    """Raised after the result is written: a requirement is not certified, or a GP is non-robust."""


def as_flags(text: str) -> str:
    """The library names a keyword argument where the command has an option."""
    text = text.replace("`ignore_case=False`", "--match-case").replace("=True`", "=`")
    return OPTION.sub(lambda named: f"--{named[1].replace('_', '-')} {named[2]}".rstrip(), text)
