"""The library's answers in the command's terms: a gate's refusal, and options as flags."""

import re
import shlex

from shiftcert.errors import OPTION

_SHELL_SYNTAX = re.compile(r"""[\s"'\\<>|&;()$*#]""")
_SEVERAL_VALUES = ("bounds", "prevalence", "at")


class Rejected(Exception):
    """Raised after the result is written: a requirement is not certified, or a GP is non-robust."""


def as_flags(text: str) -> str:
    """The library names a keyword argument where the command has an option."""
    text = text.replace("`ignore_case=False`", "--match-case").replace("=True`", "=`")
    text = re.sub("`(cluster|weight)=False`", r"--\1 none", text)
    return OPTION.sub(lambda named: _as_typed(*named.groups()), text)


def _as_typed(keyword: str, value: str) -> str:
    if keyword not in _SEVERAL_VALUES and _SHELL_SYNTAX.search(value):
        value = shlex.quote(value)
    return f"--{keyword.replace('_', '-')} {value}".rstrip()
