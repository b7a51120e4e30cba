"""Join the findings of both papers and all seeds: as JSON, as Markdown and as a page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any

from reproduce.files import atomic, read_json, write_json
from reproduce.findings.finding import OURS, Outcome
from reproduce.job import run
from reproduce.results import Provenance

Row = dict[str, Any]
Block = tuple[str, str]  # an HTML tag, and its text

STANDARD = (
    "A claim is reproduced if it holds as the paper shows it, even if that is one example. It is "
    "qualified if it holds only in part, and refuted if our measurement contradicts it. These "
    "verdicts need the paper's data and its kind of model. Where something else stood in for "
    "them, we say what we saw, and the claim is untested."
)
TERMS = (
    "The Gramian bound is that of Weber et al., and the sharp bound is ours. The JSD loss is the "
    "Jensen–Shannon divergence between a prediction and its label. A kernel is interchangeable if "
    "its distance is below the cut-off, which 95% of resampled kernels stay under. A solid "
    "decision is amid the data and far from its threshold, and a fragile one is beyond the data "
    "and near it. The NNGP is the Gaussian process of an infinitely wide network."
)
REHEARSAL = "the few rows and steps of a rehearsal"
STYLE = "body { font: 16px/1.5 sans-serif; margin: 2em auto; max-width: 46em; padding: 0 1em }"
MARKDOWN = {"h1": "# ", "h2": "## ", "h3": "### ", "li": "- ", "p": ""}
# Our own methods were never published, so nothing of theirs is reproduced.
OWN_WORDS: dict[str, str] = {Outcome.REPRODUCED: "confirmed"}
# The JSON's `holds` and `verdict` know no qualification.
VERDICTS = {True: "holds", False: "does not hold", None: "not tested at this scale"}


def main(
    *, parts: list[Path], scale: str, skip: list[str], markdown: Path, json: Path, html: Path
) -> None:
    """``parts`` holds each paper's findings for the first seed, then those for any others."""
    findings = [row for part in parts for row in read_json(part)["findings"]]
    if scale == "rehearsal":
        untested = {"outcome": Outcome.UNTESTED, "conclusion": "", "stand_in": REHEARSAL}
        findings = [row | untested for row in findings]
    rows, made = joined(findings), Provenance.of(parts)
    settings = {
        "scale": scale,
        "seed": next(iter(made.seeds), None),
        "confidence": next(iter(made.confidences), None),
        "skip": skip,
    }
    write_json(json, {"schema": 1, **settings, "provenance": asdict(made), "findings": rows})

    title = "A rehearsal, not a result" if scale == "rehearsal" else f"Findings at {scale} scale"
    blocks = [("h1", title), *(("li", row["conclusion"]) for row in rows if row["conclusion"])]
    blocks += [("p", STANDARD), ("p", TERMS), *_verdicts(rows), ("h2", "How this was computed")]
    if len(made.seeds) > 1:
        blocks.append(("p", f"The measurements are those of seed {settings['seed']}."))
    if skip:
        blocks.append(("p", f"This run left out {', '.join(skip)}."))
    blocks.append(("p", str(made)))
    for path, text in ((markdown, _as_markdown(blocks)), (html, _as_html(title, blocks))):
        with atomic(path) as temporary:
            temporary.write_text(text + "\n", encoding="utf-8")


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


def _verdicts(rows: list[Row]) -> Iterator[Block]:
    for paper, claims in groupby(rows, key=lambda row: row["paper"]):
        yield "h2", paper
        words: dict[str, str] = OWN_WORDS if paper == OURS else {}
        last_criterion = ""
        for row in claims:
            outcome: str = row["outcome"]
            verdict = words.get(outcome, outcome)
            yield "h3", f"{verdict.capitalize()}: {row['claim'].removesuffix('.')}"
            sentences = [row["measured"]]
            if row.get("stand_in"):
                sentences.append(f"The claim is untested, since this run used {row['stand_in']}.")
            if (total := row["seeds"].total()) > 1:
                counts = [f"{words.get(key, key)} in {n}" for key, n in row["seeds"].most_common()]
                sentences.append(f"Of {total} seeds, the claim is {' and '.join(counts)}.")
            yield "p", " ".join([*sentences, *_references(row)])
            if row["criterion"] != last_criterion:
                yield "p", f"Criterion: {row['criterion']}"
            else:
                yield "p", "The criterion is the same as above."
            last_criterion = row["criterion"]


def _references(row: Row) -> list[str]:
    """A figure is given by its number or numbers, or by the name of its file."""
    places = [f"{row['section']} of the paper"] if row["section"] else []
    figure = row["figure"]
    if figure and figure[0].isdigit():
        places.append(f"Figure {figure}" if figure.isdigit() else f"Figures {figure}")
    elif figure:
        places.append(f"the figure {figure}.png")
    return [f"See {', and '.join(places)}."] if places else []


def _as_markdown(blocks: list[Block]) -> str:
    paragraphs = []
    for tag, group in groupby(blocks, key=lambda block: block[0]):
        lines = [MARKDOWN[tag] + re.sub(r"[\\*<`]", r"\\\g<0>", text) for _, text in group]
        paragraphs += ["\n".join(lines)] if tag == "li" else lines
    return "\n\n".join(paragraphs)


def _as_html(title: str, blocks: list[Block]) -> str:
    lines = [f'<!doctype html><meta charset="utf-8"><title>{escape(title)}</title>']
    lines.append(f"<style>{STYLE}</style>")
    for tag, group in groupby(blocks, key=lambda block: block[0]):
        elements = [f"<{tag}>{escape(text)}</{tag}>" for _, text in group]
        lines += ["<ul>", *elements, "</ul>"] if tag == "li" else elements
    return "\n".join(lines)


if __name__ == "__main__":
    run(main)
