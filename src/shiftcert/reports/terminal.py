"""A document as text for a terminal or a CI log."""

from collections.abc import Callable, Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from shiftcert.reports.document import Document, Grid, printable

_WIDEST = 100
_VERDICT_STYLES = {True: "bold green", False: "bold red", None: "bold"}


def render_text(document: Document, spell: Callable[[str], str] = str) -> str:
    """Wrapped to the terminal's width, and coloured if standard output is a terminal.

    ``spell`` rewrites the options that sentences name.
    """
    console = Console(highlight=False, force_jupyter=False)
    console.width = min(console.width, _WIDEST)
    facts = [(name, spell(value)) for name, value in document.facts]
    with console.capture() as captured:
        console.print(_plain(document.title, "bold"))
        console.print(_pairs(facts, gap=2, style="dim"))
        if document.statement:
            statement = _plain(spell(document.statement), "bold")
            console.print(Padding(statement, (1, 2, 0, 2), expand=False))
        for grid in document.grids:
            console.print()
            console.print(_plain(grid.title, "bold"))
            console.print(_table(grid), crop=False)
            if grid.caption:
                console.print(_plain(spell(grid.caption), "dim"))
        if document.notes:
            console.print()
            console.print(_plain("Notes", "bold"))
            console.print(_pairs([("-", spell(note)) for note in document.notes], gap=1))
        if document.verdict or document.plain:
            console.print()
        if verdict := document.verdict:  # last, where a CI log is read first
            word = _plain(verdict.word, _VERDICT_STYLES[verdict.passed])
            console.print(Text.assemble(word, ": ", _plain(spell(verdict.reason))))
            for line in verdict.details:
                console.print(_plain(spell(line)))
        if document.plain:
            console.print(_plain(spell(document.plain)))
    return "".join(line.rstrip() + "\n" for line in captured.get().splitlines())


def _plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style=style, overflow="fold")


def _pairs(pairs: Sequence[tuple[str, str]], gap: int, style: str = "") -> Table:
    table = Table.grid(padding=(0, gap))
    table.add_column(no_wrap=True)
    for name, value in pairs:
        table.add_row(_plain(name, style), _plain(value))
    return table


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="")
    for index, header in enumerate(grid.headers):
        is_text = index in grid.text_columns
        table.add_column(
            _plain(header),
            justify="left" if is_text else "right",
            # A number that is folded would be misread.
            min_width=None if is_text else max((len(row[index]) for row in grid.rows), default=0),
            style="bold" if index == grid.key_column else "",
            overflow="fold",
        )
    for index, row in enumerate(grid.rows):
        table.add_row(*map(_plain, row), style="red" if index in grid.failed_rows else "")
    return table
