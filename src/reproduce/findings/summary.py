"""Join the findings of both papers and all seeds: as JSON, as Markdown and as a page."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from html import escape
from pathlib import Path
from typing import Any

from reproduce.files import atomic, read_json, write_json
from reproduce.findings.finding import OURS, Outcome
from reproduce.job import run
from reproduce.results import Provenance

Row = dict[str, Any]
Table = list[list[str]]

STANDARD = (
    "A claim is reproduced if it holds as the paper shows it, be that one example; qualified if "
    "it holds only in part; and refuted if our measurement contradicts it."
)
STYLE = (
    "body { font: 15px/1.45 sans-serif; margin: 2em auto; max-width: 75em; padding: 0 1em }"
    "p, ul { max-width: 50em } table { border-collapse: collapse } td:last-child { font-weight: "
    "bold } th, td { border-bottom: 1px solid #ccc; padding: .4em .7em; text-align: left }"
)
# Our own methods were never published, so nothing of theirs is reproduced.
OWN_WORDS = {Outcome.REPRODUCED: "holds", Outcome.REFUTED: "fails"}
# The JSON's `holds` and `verdict` know no qualification.
VERDICTS = {True: "holds", False: "does not hold", None: "not tested at this scale"}


def main(
    *, parts: list[Path], scale: str, skip: list[str], markdown: Path, json: Path, html: Path
) -> None:
    """``parts`` holds each paper's findings for the first seed, then those for any others."""
    rows = joined([row for part in parts for row in read_json(part)["findings"]])
    made = Provenance.of(parts)
    settings = {
        "scale": scale,
        "seed": next(iter(made.seeds), None),
        "confidence": next(iter(made.confidences), None),
        "skip": skip,
    }
    write_json(json, {"schema": 1, **settings, "provenance": asdict(made), "findings": rows})

    title = f"Findings at {scale} scale"
    conclusions = [row["conclusion"] for row in rows if row["conclusion"]]
    notes = [
        STANDARD,
        str(made),
        f"Measurements are those of seed {settings['seed']}." if len(made.seeds) > 1 else "",
        f"Left out: {', '.join(skip)}." if skip else "",
    ]
    for path, render, more in ((markdown, _as_markdown, []), (html, _as_html, ["criterion"])):
        lines = render(title, conclusions, " ".join(filter(None, notes)), _tables(rows, more))
        with atomic(path) as temporary:
            temporary.write_text("\n".join(lines) + "\n", encoding="utf-8")


def joined(findings: list[Row]) -> list[Row]:
    """Each claim as the first seed found it, and the number of seeds with each outcome."""
    by_claim: dict[tuple[str, str], list[Row]] = {}
    for finding in findings:
        by_claim.setdefault((finding["paper"], finding["claim"]), []).append(finding)
    rows = []
    for first, *others in by_claim.values():
        outcome = first["outcome"]
        holds = None if outcome == Outcome.UNTESTED else outcome != Outcome.REFUTED
        seeds = Counter(finding["outcome"] for finding in (first, *others))
        rows.append(first | {"seeds": seeds, "holds": holds, "verdict": VERDICTS[holds]})
    return sorted(rows, key=lambda row: row["paper"] == OURS)


def _tables(rows: list[Row], more: list[str]) -> dict[str, Table]:
    tables: dict[str, Table] = {}
    for row in rows:
        columns = ["claim", *(["section"] if row["paper"] != OURS else []), "measured", *more]
        table = tables.setdefault(row["paper"], [[*map(str.capitalize, columns), "Verdict"]])
        table.append([*(row[column] for column in columns), _verdict(row)])
    return tables


def _verdict(row: Row) -> str:
    words, total = OWN_WORDS if row["paper"] == OURS else {}, row["seeds"].total()
    return "; ".join(
        words.get(outcome, outcome) + (f" in {count} of {total} seeds" if total > 1 else "")
        for outcome, count in row["seeds"].most_common()
    )


def _as_markdown(
    title: str, conclusions: list[str], notes: str, tables: dict[str, Table]
) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    yield from (f"# {title}", "", *(f"- {sentence}" for sentence in conclusions), "", notes)
    for paper, (header, *body) in tables.items():
        yield from ("", f"## {paper}", "", line(header), line("---" for _ in header))
        yield from map(line, body)


def _as_html(
    title: str, conclusions: list[str], notes: str, tables: dict[str, Table]
) -> Iterator[str]:
    def tags(tag: str, *texts: str) -> str:
        return "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)

    yield f'<!doctype html><meta charset="utf-8">{tags("title", title)}<style>{STYLE}</style>'
    yield f"{tags('h1', title)}<ul>{tags('li', *conclusions)}</ul>{tags('p', notes)}"
    for paper, (header, *body) in tables.items():
        yield f"{tags('h2', paper)}<table><tr>{tags('th', *header)}</tr>"
        yield from (f"<tr>{tags('td', *cells)}</tr>" for cells in body)
        yield "</table>"


if __name__ == "__main__":
    run(main)
