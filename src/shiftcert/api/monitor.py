"""Follow a deployed model's metric without waiting for its labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import polars as pl

from shiftcert.api.pair import Pair, Progress, blaming, open_pair, stream
from shiftcert.api.question import listed
from shiftcert.certificates.gate import Requirement
from shiftcert.drift.frames import Framing
from shiftcert.drift.intervals import count_cells
from shiftcert.drift.monitoring import HISTORY, Timeline, follow
from shiftcert.drift.strata import Strata
from shiftcert.drift.windows import Cut
from shiftcert.errors import InputError, check_choice
from shiftcert.radii import Radius
from shiftcert.reports.document import Document
from shiftcert.reports.monitoring import describe_timeline
from shiftcert.reports.shown import Origin, Shown
from shiftcert.reports.wording import counted
from shiftcert.sample.loading import ReadOptions
from shiftcert.sample.metrics import DECISIONS, DEFAULT, METRICS, Metric, as_metric
from shiftcert.sample.settings import check_seed, miss_rate


@dataclass(frozen=True, repr=False, kw_only=True)
class Monitoring(Shown, Timeline):
    """What `monitor` finds. Print it, show it in a notebook, or `save_report`."""

    sources: Sequence[Origin]

    def describe(self) -> Document:
        return describe_timeline(self, *(origin.name for origin in self.sources))


def monitor(
    source: Any,
    target: Any,
    *,
    window: str | None = None,
    period: str | None = None,
    rows: int | None = None,
    metric: str | None = None,
    segment: str | Sequence[str] | None = None,
    radius: float | str = 0.0,
    require: Any = None,
    cluster: str | None = None,
    weight: str | None = None,
    confidence: float = 0.99,
    seed: int = 0,
    for_report: bool = True,
    progress: Progress | None = None,
    **options: Any,
) -> Monitoring:
    """Do what ``shiftcert monitor`` does, on paths or on pandas or Polars frames.

    docs/monitoring.md has the options, and docs/guarantees.md the proof ("Monitoring").

    Args:
        for_report: Whether to hash the files, which only a report shows.
        progress: Is called now and then with a few words on how far the run has come.
        options: The metric's settings, such as ``threshold``, and how to read the tables.

    >>> import polars as pl
    >>> source = pl.DataFrame({"label": [0] * 4500 + [1] * 5500, "score": [0.4, 0.9] * 5000})
    >>> source = source.with_columns(pl.col("score").sort())  # 10% of the 0.4s are wrong
    >>> target = pl.DataFrame({"score": [0.9] * 1000 + [0.4] * 1000})
    >>> result = monitor(source, target, rows=1000, require=0.05)
    >>> [(round(each.estimate, 2), str(each.status)) for each in result.windows]
    [(0.0, 'certified'), (0.1, 'certainly failing')]
    """
    cut, assumed, miss = Cut(window, period, rows), _radius(radius), miss_rate(confidence)
    check_seed(seed)
    settings = {key: options.pop(key, None) for key in ("threshold", "bounds", "tolerance", "cap")}
    definition, required = _metric_and_requirement(metric, require, settings)
    beside = {"cluster": cluster, "weight": weight}

    with open_pair(source, target, definition, ReadOptions(by=None, **options)) as pair:
        framing = Framing(definition, pair.view, pair.both_decide)
        known = pair.source.whole(pair.reads, needs_labels=True, segment=segment, **beside)
        with blaming(pair.source):
            strata = Strata(framing.frame(known), binary=definition.binary, seed=seed)
        like = known.outputs and known.outputs.with_labels(None, slice(0, 1))
        beside = {role: name for role, name in beside.items() if name and pair.target.has(name)}
        batches = stream(
            pair.target, progress, pair.reads, like=like, segment=segment, window=window, **beside
        )

        def frames() -> Iterator[pl.DataFrame]:
            seen = set()
            for batch in batches:
                with blaming(pair.target):
                    keys = cut.keys(batch.window, batch.first, len(batch))
                    seen.update(keys.unique().to_list())
                    cut.check_count(len(seen))
                    frame = framing.frame(batch)
                yield frame.with_columns(window=keys)

        cells = count_cells(frames(), strata)
        doubts = pair.doubts(definition)
        origins = [Origin.of(sample) for sample in pair[:2]]

    blocks = cells.group_by("window").agg(pl.min("first"), pl.sum("rows")).sort("first")
    names, notes = cut.ordered(blocks["window"].to_list())
    doubts += cut.doubts(*(column.to_list() for column in blocks))
    if doubts and (required is not None or assumed == HISTORY):  # A job reads no notes.
        raise InputError(doubts[0])
    cells = cells.with_columns(pl.col("window").replace_strict(list(names), range(len(names))))
    found = follow(
        strata,
        cells,
        list(names.values()),
        definition,
        miss=miss,
        radius=assumed,
        required=required,
        progress=progress,
    )
    notes += _notes(
        pair, definition, found["windows"], cluster is not None and "cluster" not in beside
    )
    return Monitoring(
        definition=definition,
        confidence=float(confidence),
        radius=assumed,
        required=required,
        cut=str(cut),
        n_source=len(known),
        columns={"source": pair.source.roles, "target": pair.target.roles},
        notes=tuple(dict.fromkeys([*pair.source.notes, *pair.target.notes, *doubts, *notes])),
        sources=origins,
        **found,
    )


def _radius(given: Any) -> float | str:
    if isinstance(given, str) and given.lower() == HISTORY:
        return HISTORY
    try:
        number = given if isinstance(given, Radius) else float(given)
    except (TypeError, ValueError):
        raise InputError(
            f"`radius=` takes a number from 0 to 1, or {HISTORY!r}, not {given!r}"
        ) from None
    return float(Radius(number, "joint"))


def _metric_and_requirement(
    name: str | None, require: Any, settings: dict[str, Any]
) -> tuple[Metric, float | None]:
    requirements = [Requirement.parse(written) for written in listed(require)]
    names = {name, *(requirement.metric for requirement in requirements)} - {None}
    if len(requirements) > 1 or len(names) > 1:
        raise InputError("a monitor follows one `metric=` and one `require=`; run one for each")
    name = next(iter(names), None) or DEFAULT.name
    check_choice("metric", name, [key for key, each in METRICS.items() if each.can_be_monitored])
    metric = as_metric(name, **settings)
    for requirement in requirements:
        requirement.check_range(metric.bounds)
    return metric, requirements[0].value if requirements else None


def _notes(pair: Pair, metric: Metric, windows: Sequence[Any], lacks_clusters: bool) -> list[str]:
    notes = []
    if (most := max(windows, key=lambda window: window.unfamiliar)).unfamiliar:
        count = sum(window.unfamiliar > 0 for window in windows)
        notes.append(
            f"In {count:,} of {len(windows):,} windows, some rows have a score, prediction or "
            f"segment that is new or rare in the source: most in {most.window}, with "
            f"{100 * most.unfamiliar:.2g}%. They count as the worst case, and widen the interval."
        )
    if windows[-1].n < (usual := median(window.n for window in windows)) / 10:
        notes.append(
            f"The latest window is short: {counted(windows[-1].n, 'row')}, where {usual:,.0f} are "
            "usual. What holds for it says little of the model, so read the one before it too."
        )
    if pair.view == "classes":
        notes.append(
            "Without scores in both tables, only predicted classes and segments can show drift; "
            "`score=` or `probabilities=` names them."
            + " Scores are taken to predict their likeliest class."
            * (not pair.both_decide)
        )
    elif pair.view and metric.reads == DECISIONS and not pair.both_decide:
        notes.append("The likeliest class counts as predicted; `threshold=` cuts scores elsewhere.")
    if lacks_clusters:
        notes.append("The target has no cluster column, so its rows count as independent.")
    return notes
