"""Which line of delimited text is the header, if any is."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

_SEPARATORS = "\t;,|"
_NUMBER = re.compile(r"\s*[+-]?[.,]?\d[\d.,eE+-]*\s*")
_ARFF_ATTRIBUTE = re.compile(r"""^@attribute\s+('[^']*'|"[^"]*"|\S+)""", re.I | re.M)


@dataclass(frozen=True)
class Header:
    """The names of the columns, and the index of the last line above the rows."""

    line: int
    separator: str
    names: tuple[str, ...]
    notes: tuple[str, ...] = ()
    comment: str = ""


def find_header(lines: Sequence[str], is_wanted: Callable[[str], bool]) -> Header:
    """The first line with the most cells that name a wanted column.

    Known names are safer than the shape of the rows: a title padded with separators has a
    header's shape, and decimal commas make a wrong separator look regular.
    """
    for at, line in enumerate(lines):
        if line.strip().lower() == "@data":  # Weka and OpenML name one column on each line above
            names = _ARFF_ATTRIBUTE.findall("\n".join(lines[:at]))
            return Header(at, ",", tuple(name.strip("'\"") for name in names), comment="%")
    candidates = [
        Header(at, separator, _split(line.removeprefix("#"), separator))  # as numpy.savetxt has it
        for at, line in enumerate(lines)
        if any(map(is_wanted, {*re.split(r'[\t;,|"#]', line), *line.split()}))
        for separator in _separators([line], sorted(_SEPARATORS, key=line.count, reverse=True))
    ]
    counted = [
        (sum(map(is_wanted, set(h.names))), h) for h in candidates if not _is_prose(h, lines)
    ]
    wanted, header = max(counted, key=lambda c: (c[0], -c[1].line), default=(0, None))
    if header is None or not wanted or (wanted == 1 and _is_title(header, lines)):
        header = _by_shape(lines)
    return _with_row_names(header, lines)


def _separators(lines: Sequence[str], preferred: Sequence[str]) -> str:
    """Where none is found, there is one column (and a comma is a decimal mark), or spaces."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(preferred)
    try:
        return sniffer.sniff("\n".join(line[:1024] for line in lines), _SEPARATORS).delimiter
    except csv.Error:
        return "\t "


def _split(line: str, separator: str) -> tuple[str, ...]:
    try:
        cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return ()
    return tuple(cell.strip() for cell in cells)


def _is_prose(header: Header, lines: Sequence[str]) -> bool:
    """Spaces part the words of a title too: they count only if the next line splits alike."""
    if header.separator != " ":
        return False
    below = next((line for line in lines[header.line + 1 :] if line.strip()), "")
    spare = len(_split(below, " ")) - len(header.names)
    return any(map(below.count, _SEPARATORS)) or spare not in (0, 1)


def _is_title(header: Header, lines: Sequence[str]) -> bool:
    """A line with one known word, above more stray lines and then rows of another width."""
    below = (_split(line, header.separator) for line in lines[header.line + 1 :] if line.strip())
    widths = list(map(len, below))
    steady = set(widths[len(widths) // 2 :])
    return len(widths) > 5 and len(steady) == 1 and not steady & {widths[0], len(header.names)}


def _by_shape(lines: Sequence[str]) -> Header:
    """The table starts where the lines become regular. Its first line may already be a row."""
    filled = {at: line for at, line in enumerate(lines) if line.strip()}
    separator = _separators(list(filled.values())[-9:], _SEPARATORS)[-1]
    rows = {at: _split(line, separator) for at, line in filled.items()}
    [(width, _)] = Counter(map(len, reversed(rows.values()))).most_common(1)
    regular = [at for at, row in rows.items() if len(row) == width and sum(map(bool, row)) > 1]
    first, *below = regular or list(rows)
    columns = list(zip(rows[first], *(rows[at] for at in below), strict=False))
    over_numbers = any(c[0] and not _are_numbers(c[:1]) and _are_numbers(c[1:]) for c in columns)
    if over_numbers or not any(c[0] in c[1:] or _are_numbers(c[:1]) for c in columns):
        return Header(first, separator, rows[first])
    above = rows.get(first - 1, ())
    if len(above) == width - 1 > 0 and lines[first].startswith('"'):
        return Header(first - 1, separator, above)
    note = f"No header was found, so the rows start at line {first + 1} and the columns are @1, @2…"
    return Header(first - 1, separator, ("",) * width, (note,))


def _are_numbers(cells: Sequence[str]) -> bool:
    return any(cells) and all(_NUMBER.fullmatch(cell) for cell in cells if cell)


def _with_row_names(header: Header, lines: Sequence[str]) -> Header:
    """R starts each row with its name, and gives that column no cell in the header."""
    below = [line for line in lines[header.line + 1 :] if line.strip()]
    rows = [_split(line, header.separator) for line in below]
    names = {row[0] for row in rows if len(row) == len(header.names) + 1 and row[-1]}
    # Between commas, a decimal comma makes a spare cell too.
    sure = header.separator != "," or all(line[0] == '"' or "." in line for line in below)
    if rows and sure and len(names) == len(rows):
        note = "The header is one cell short, so the first cell of a row is taken for its name."
        return replace(header, names=("", *header.names), notes=(note,))
    return header
