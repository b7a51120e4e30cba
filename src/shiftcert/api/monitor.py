"""Follow a deployed model's metric without waiting for all its labels."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, Unpack

import numpy as np
import polars as pl

from shiftcert.api.assumptions import check_stated
from shiftcert.api.question import check_one_decision, listed, metrics_and_requirements
from shiftcert.drift.gate import Gate
from shiftcert.drift.monitoring import Assumptions, Monitor
from shiftcert.drift.outputs import check_same_classifier, notes_on_outputs, shared_score
from shiftcert.drift.sampled import check_days_drawn_alike
from shiftcert.drift.strata import Move
from shiftcert.drift.timeline import HISTORY, Status, Timeline, Window
from shiftcert.drift.windows import Windows, by_column, by_rows, check_windowing
from shiftcert.errors import InputError, check_choice
from shiftcert.evaluation.evaluation import evaluate
from shiftcert.evaluation.metrics import METRICS, Metric, Reads
from shiftcert.evaluation.predictions import Origin, Predictions, align
from shiftcert.evaluation.settings import check_seed, delta_for
from shiftcert.radii import Radius
from shiftcert.readers import ReadKeywords, ReadOptions, read_predictions
from shiftcert.reports.document import Document
from shiftcert.reports.monitoring import describe_monitoring
from shiftcert.reports.shown import Shown


@dataclass(frozen=True, repr=False, kw_only=True)
class Monitoring(Shown):
    """What `monitor` finds. Print it, show it in a notebook, or `save_report`.

    Attributes:
        timelines: One for each requirement, and for a `metric=` that has none. The first is the
            main one, which `metric`, `windows` and `latest` speak of.
        radius: The hidden radius, or "history". It is None if only labels count.
        window_name: What makes a window, such as "week".
        ordered: Whether the windows' order is certainly their order in time.
        moved: What differs most between the source and the latest window.
        columns: For the "source" and the "target", the columns that served as each thing.
    """

    timelines: tuple[Timeline, ...]
    confidence: float
    radius: float | str | None
    last: int | None
    fail_on: str
    window_name: str
    ordered: bool
    moved: tuple[Move, ...]
    n_source: int
    columns: dict[str, Mapping[str, tuple[str, ...]]]
    notes: tuple[str, ...]
    sources: Sequence[Origin]

    @property
    def metric(self) -> Metric:
        return self.timelines[0].metric

    @property
    def windows(self) -> tuple[Window, ...]:
        return self.timelines[0].windows

    @property
    def latest(self) -> Window:
        return self.windows[-1]

    @property
    def refuted(self) -> bool:
        """Whether the labels contradict a stated radius."""
        return any(timeline.refuted for timeline in self.timelines)

    @property
    def requirements(self) -> list[Timeline]:
        return [timeline for timeline in self.timelines if timeline.required is not None]

    @property
    def status(self) -> Status | None:
        """The worst of any judged window, for any requirement."""
        statuses = [timeline.status for timeline in self.timelines if timeline.status]
        return max(statuses, key=lambda status: status.severity, default=None)

    @property
    def passed(self) -> bool | None:
        """Whether the gate passes or, for a pager, no alarm rings. None without a requirement."""
        return all(each.passed for each in self.requirements) if self.requirements else None

    def to_frame(self) -> pl.DataFrame:
        """A row for each window of each timeline."""
        rows = [
            asdict(window) | {"metric": timeline.metric.name, "required": timeline.required}
            for timeline in self.timelines
            for window in timeline.windows
        ]
        return pl.DataFrame(rows, infer_schema_length=None)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of ``shiftcert monitor``."""
        main = self.timelines[0]
        return {
            "schema": 1,
            "metric": main.metric.name,
            "confidence": self.confidence,
            "radius": self.radius,
            "refuted": self.refuted,
            "required": main.required,
            "passed": self.passed,
            "status": self.status,
            "tipping_radius": main.tipping_radius,
            "fail_on": self.fail_on,
            "last": self.last,
            "n_source": self.n_source,
            "windows": [asdict(window) for window in main.windows],
            "requirements": [self._requirement_to_dict(each) for each in self.requirements],
            "moved": [asdict(move) for move in self.moved],
            "columns": self.columns,
            "notes": list(self.notes),
        }

    def describe(self) -> Document:
        return describe_monitoring(self)

    def _requirement_to_dict(self, timeline: Timeline) -> dict[str, Any]:
        return {
            "metric": timeline.metric.name,
            "require": timeline.required,
            "passed": timeline.passed,
            "status": timeline.status,
            "alarm": None if timeline.alarm is None else timeline.alarm.window,
            "tipping_radius": timeline.tipping_radius,
            "windows": [asdict(window) for window in timeline.windows],
        }


def monitor(
    source: Any,
    target: Any,
    *,
    window: str | None = None,
    period: str | None = None,
    rows: int | None = None,
    metric: str | None = None,
    sampled: str | None = None,
    radius: float | str | None = None,
    segment: str | Sequence[str] | None = None,
    require: float | str | Sequence[float | str] | None = None,
    last: int | None = None,
    fail_on: str = "uncertain",
    cluster: str | Literal[False] | None = None,
    weight: str | Literal[False] | None = None,
    threshold: float | None = None,
    bounds: Sequence[float] | None = None,
    tolerance: float | None = None,
    cap: float | None = None,
    confidence: float = 0.99,
    seed: int = 0,
    **reading: Unpack[ReadKeywords],
) -> Monitoring:
    """Do what ``shiftcert monitor`` does, on paths or on pandas or Polars frames.

    docs/monitoring.md has the options, and docs/guarantees.md the proofs.

    >>> source = pl.DataFrame({"label": [0, 1, 1, 1] * 500, "prediction": [0, 1, 1, 0] * 500})
    >>> target = pl.DataFrame({"label": [1] * 190 + [0] * 10 + [None] * 1800, "prediction": 1})
    >>> target = target.with_columns(drawn=pl.col("label").is_not_null())
    >>> result = monitor(source, target, rows=2000, sampled="drawn", require=0.1)
    >>> result.passed, result.latest.lower, result.latest.upper
    (True, 0.0225, 0.0955)
    """
    check_windowing(window, period, rows, last)
    check_one_decision(threshold, reading)
    check_seed(seed)
    delta, options = delta_for(confidence), ReadOptions(**reading)
    metrics, requirements = metrics_and_requirements(
        metric, require, threshold=threshold, bounds=bounds, tolerance=tolerance, cap=cap
    )
    for each in metrics:
        check_choice("metric", each.name, [m.name for m in METRICS.values() if m.can_be_monitored])
    stated = _stated_radius(radius)
    _check_options(bool(requirements), stated, sampled, weight, last, fail_on)
    assumed = HISTORY if stated is None and not requirements else stated

    if not listed(cluster):  # Sampled labels alone hold for related rows too.
        cluster = False if sampled is not None and stated is None else None
    shared: dict[str, Any] = {"metrics": metrics, "all_outputs": True, "segment": listed(segment)}
    shared |= {"cluster": cluster, "weight": weight, "defer_questions": bool(requirements)}
    old = read_predictions(source, options, needs_labels=True, **shared)
    new = read_predictions(
        target, options, like=old, window=window, dated=bool(period), sampled=sampled, **shared
    )
    if any(each.of_classifier for each in metrics):
        old, new = align(old, new)
    if requirements:
        check_stated(
            [old, new],
            [each.metric for each in requirements],
            radius=stated is not None or sampled is not None,
            cluster=cluster is not None,
            unused=list(dict.fromkeys([*old.unused, *new.unused])),
            instead_of_radius="or mark the rows drawn at random for labelling with `sampled=`",
        )
    if requirements and assumed is not None and "cluster" in old.rows and "cluster" not in new.rows:
        reason = "a gate at a radius needs the clusters here too; add the column of `cluster=`"
        raise new.error(reason, option="cluster")

    windows = by_rows(len(new), rows) if rows else by_column(new.rows["window"], period)
    if sampled is not None and period is not None:
        check_days_drawn_alike(new.rows, windows.of_rows, sampled)
    judged = windows.judged(last)
    assumptions = Assumptions(delta, assumed, sampled, seed)
    monitors = [_monitor(old, new, each, windows, assumptions) for each in metrics]
    if requirements and assumed == HISTORY and not monitors[0].labels.labelled.any():
        reason = "no row has a label for `radius=history` to learn from; give a number as `radius=`"
        raise new.error(reason, option="radius")

    overruling = max((np.nanmax(each.needed) for each in monitors if each.refuted), default=0.0)
    pager_delta = delta / len(requirements) if fail_on == "failing" else None
    timelines = []
    for followed in monitors:
        limits = [each.value for each in requirements if each.metric == followed.metric]
        gates = [Gate(followed, limit, judged, overruling) for limit in limits]
        timelines += [gate.timeline(pager_delta) for gate in gates] or [followed.timeline()]

    return Monitoring(
        timelines=tuple(timelines),
        confidence=float(confidence),
        radius=assumed,
        last=last,
        fail_on=fail_on,
        window_name=f"{rows:,} rows" if rows else period or str(window),
        ordered=windows.ordered,
        moved=monitors[0].moves(),
        n_source=len(old),
        columns={"source": old.roles, "target": new.roles},
        notes=tuple(dict.fromkeys([*old.notes, *new.notes, *_notes(old, new, timelines[0])])),
        sources=(old.origin, new.origin),
    )


def _stated_radius(given: float | str | None) -> float | str | None:
    if given is None or given == HISTORY:
        return given
    if isinstance(given, str):
        reason = f"`radius=` takes a number from 0 to 1, or {HISTORY!r}, not {given!r}"
        raise InputError(reason, option="radius")
    return float(Radius(given, "joint"))


def _check_options(
    gate: bool,
    radius: float | str | None,
    sampled: str | None,
    weight: str | Literal[False] | None,
    last: int | None,
    fail_on: str,
) -> None:
    check_choice("fail_on", fail_on, ("uncertain", "failing"))
    if sampled is not None and weight:
        reason = "`sampled=` counts every row alike, so it takes no weights; give `weight=False`"
        raise InputError(reason, option="weight")
    if not gate and (last is not None or fail_on == "failing"):
        raise InputError("`last=` and `fail_on=` need a `require=` to judge by", option="require")
    if fail_on == "failing" and sampled is None and radius == HISTORY:
        raise InputError(
            "`fail_on=failing` limits the chance of a false alarm, which `radius=history` cannot; "
            "give `sampled=`, or a number as `radius=`",
            option="radius",
        )


def _monitor(
    source: Predictions,
    target: Predictions,
    metric: Metric,
    windows: Windows,
    assumptions: Assumptions,
) -> Monitor:
    check_same_classifier(source, target, metric)
    score = "estimate" if metric.reads is Reads.ESTIMATES else None
    if metric.of_classifier:
        score = shared_score(source, target)
    evaluations = evaluate(source, metric), evaluate(target, metric, keep_unlabelled=True)
    return Monitor(*evaluations, score, windows, assumptions)


def _notes(source: Predictions, target: Predictions, timeline: Timeline) -> list[str]:
    """What the intervals at a radius lack. Those from sampled labels lack none of it."""
    windows = [window for window in timeline.windows if window.radius is not None]
    if not windows:
        return []
    notes = notes_on_outputs(source, target) if timeline.metric.of_classifier else []
    most = max(windows, key=lambda window: window.unfamiliar)
    if most.unfamiliar >= 0.001:
        notes.append(
            "Some rows have a score, prediction or segment that is new or rare in the source: most "
            f"in window {most.window}, with {most.unfamiliar:.1%}. They count as the worst case, "
            "so more source rows like them would narrow the intervals."
        )
    if "cluster" in source.rows and "cluster" not in target.rows:
        notes.append("The target has no cluster column, so its rows count as independent.")
    if "weight" in source.rows and "weight" not in target.rows:
        notes.append("The target has no weight column, so its rows count alike.")
    return notes
