"""A deployed model's metric in each window, from its outputs and whatever labels have arrived."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from shiftcert.drift.intervals import Intervals
from shiftcert.drift.strata import SEGMENT, Strata
from shiftcert.drift.windows import Name
from shiftcert.errors import InputError
from shiftcert.sample.metrics import Metric

HISTORY = "history"
_MOST_MOVES = 3
_MOST_SUSPECTS = 20


class Standing(StrEnum):
    """What is known of a window's requirement."""

    CERTIFIED = "certified"
    CANNOT_TELL = "cannot tell"
    FAILING = "certainly failing"


@dataclass(frozen=True)
class Window:
    """One window, with an interval for the value that its labels will show.

    Attributes:
        radius: The hidden shift that the interval allows for.
        measured: The metric on the ``n_labelled`` rows that have a label.
        needed_radius: The least radius at which the interval of those rows holds that value.
        unfamiliar: The share of rows unlike any in the source, which count as the worst case.
    """

    window: Name
    n: int
    estimate: float
    lower: float
    upper: float
    radius: float
    measured: float | None
    needed_radius: float | None
    n_labelled: int
    unfamiliar: float
    status: Standing | None

    @property
    def outside(self) -> bool:
        """Whether its labels show more hidden shift than was allowed for."""
        return self.needed_radius is not None and self.needed_radius > self.radius


@dataclass(frozen=True)
class Move:
    """The share of a segment, or of some outputs, in the source and in the latest window."""

    column: str
    value: str
    source: float
    latest: float


@dataclass(frozen=True, repr=False)
class Timeline:
    """Each end of each window's interval holds at ``confidence``, if the radius is large enough.

    Attributes:
        radius: The assumed hidden radius, or "history".
        refuted: Whether the labels contradict it, allowing for the number of labelled windows.
        gate_radius: The radius at which the latest window is judged: its own, or more if its
            labels need more. Once it is refuted, the largest that any window has needed.
        settled: Whether the latest window's labels decide its standing, with no assumption.
        status_at_zero: The latest window's standing by its interval, without hidden shift.
        tipping_radius: The radius up to which that holds, unless it is "cannot tell".
        moved: What differs most between the source and the latest window.
        cut: What makes a window, such as "week".
        columns: For the "source" and the "target", the columns that served as each thing.
    """

    definition: Metric
    confidence: float
    radius: float | str
    windows: tuple[Window, ...]
    refuted: bool
    required: float | None
    gate_radius: float
    settled: bool
    status_at_zero: Standing | None
    tipping_radius: float | None
    moved: tuple[Move, ...]
    cut: str
    n_source: int
    columns: Mapping[str, Mapping[str, Sequence[str]]]
    notes: tuple[str, ...]

    @property
    def latest(self) -> Window:
        return self.windows[-1]

    @property
    def passed(self) -> bool | None:
        """Whether the latest window is certified to meet the requirement; None without one."""
        return None if self.required is None else self.latest.status is Standing.CERTIFIED

    def to_frame(self) -> pl.DataFrame:
        """A row for each window."""
        return pl.DataFrame(self.to_dict()["windows"], infer_schema_length=None)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of ``shiftcert monitor``."""
        plain = ("confidence", "radius", "refuted", "required", "passed", "tipping_radius")
        return {
            "schema": 1,
            "metric": self.definition.name,
            **{name: getattr(self, name) for name in plain},
            "status": self.latest.status,
            "n_source": self.n_source,
            "windows": [asdict(window) for window in self.windows],
            "moved": [asdict(move) for move in self.moved],
            "columns": {side: dict(roles) for side, roles in self.columns.items()},
            "notes": list(self.notes),
        }


def follow(
    strata: Strata,
    cells: pl.DataFrame,
    names: Sequence[Name],
    metric: Metric,
    *,
    miss: float,
    radius: float | str,
    required: float | None = None,
    progress: Callable[[str], None] | None = None,
) -> dict[str, Any]:
    """The findings of a `Timeline`, from `count_cells` with windows numbered as in ``names``."""
    cells = strata.with_means(cells)
    for empty in np.flatnonzero(np.bincount(cells["window"], cells["weight"]) == 0):
        raise InputError(f"every weight is 0 in the target's window {names[int(empty)]}")
    labelled = cells.filter("labelled", pl.col("weight") > 0)
    rows, n_labelled = (
        np.bincount(each["window"], each["rows"], len(names)).astype(int)
        for each in (cells, cells.filter("labelled"))
    )
    complete = n_labelled == rows
    whole = Intervals(cells, strata, metric, miss, progress)

    measured, needed = np.full((2, len(names)), np.nan)
    if complete.any():
        measured = np.where(complete, whole.measured, np.nan)
        needed = whole.radius_to_reach(measured)
    if len(partial := labelled.filter(~complete[labelled["window"].to_numpy()])):
        part = Intervals(partial, strata, metric, miss)
        measured[part.windows] = part.measured
        needed[part.windows] = part.radius_to_reach(part.measured)

    records = np.maximum.accumulate(np.nan_to_num(needed))
    radii = np.append(0.0, records[:-1]) if radius == HISTORY else np.full(len(names), radius)
    refuted = False
    if (needed > radii).any():  # Of many windows, some fall outside by chance.
        suspects = np.argsort(radii - needed)[: min(_MOST_SUSPECTS, np.sum(needed > radii))]
        chosen = labelled.filter(pl.col("window").is_in(suspects.tolist()))
        strict = Intervals(chosen, strata, metric, miss / np.count_nonzero(n_labelled))
        refuted = bool((strict.radius_to_reach(strict.measured) > radii[strict.windows]).any())

    judged_at = np.fmax(radii, records[-1] if refuted and radius != HISTORY else needed)
    statuses: Sequence[Standing | None] = [None] * len(names)
    at_zero, tipping, settled = None, None, False
    if required is not None:
        by_labels = _standings(whole.possible, metric, required)
        by_interval = _standings(whole.at(judged_at), metric, required)
        statuses = [
            assumed if sure is Standing.CANNOT_TELL else sure
            for sure, assumed in zip(by_labels, by_interval, strict=True)
        ]
        settled = by_labels[-1] is not Standing.CANNOT_TELL
        at_zero = _standings(whole.at(np.zeros(len(names))), metric, required)[-1]
        if at_zero is not Standing.CANNOT_TELL:
            only_latest = np.append(np.full(len(names) - 1, np.nan), required)
            tipping = max(0.0, float(whole.radius_to_reach(only_latest)[-1]) - 1e-6)

    lower, upper = whole.at(radii)
    fields = (rows, np.clip(whole.estimate, lower, upper), lower, upper, radii)
    labels = ([None if np.isnan(x) else x for x in each.tolist()] for each in (measured, needed))
    counts = n_labelled.tolist(), whole.unfamiliar.tolist()
    columns: list[Any] = [*(each.tolist() for each in fields), *labels, *counts]
    return {
        "windows": tuple(map(Window, names, *columns, statuses)),
        "refuted": refuted,
        "gate_radius": float(judged_at[-1]),
        "settled": settled,
        "status_at_zero": at_zero,
        "tipping_radius": tipping,
        "moved": _moves(strata, cells.filter(window=len(names) - 1)),
    }


def _standings(intervals: Any, metric: Metric, required: float) -> list[Standing]:
    slack = 1e-12 * abs(required)  # 1 - 0.9 is not quite 0.1
    best, worst = np.array(intervals) - required
    if metric.higher_is_better:
        best, worst = -worst, -best
    kinds = [Standing.CERTIFIED, Standing.CANNOT_TELL, Standing.FAILING]
    return [kinds[index] for index in (worst > slack).astype(int) + (best > slack)]


def _moves(strata: Strata, latest: pl.DataFrame) -> tuple[Move, ...]:
    """The user's segments if there are any, and otherwise the model's outputs."""
    cuts = [f"{edge:.3g}" for edge in strata.edges]
    inner = [f"{low} to {high}" for low, high in pairwise(cuts)]
    bands = [f"up to {cuts[0]}", *inner, f"over {cuts[-1]}"] if cuts else []
    titles = {key: key.removeprefix(SEGMENT) for key in strata.keys if key.startswith(SEGMENT)}
    outputs = {"said": "prediction"} | ({"band": "score"} if bands else {})
    moves = []
    for key, title in (titles or outputs).items():
        if key not in strata.keys:
            continue
        old, new = (
            dict(each.group_by(key).agg(pl.sum("weight") / each["weight"].sum()).iter_rows())
            for each in (strata.totals, latest)
        )
        for value in sorted(old | new):
            name = bands[value] if key == "band" else str(value)
            moves.append(Move(title, name, old.get(value, 0.0), new.get(value, 0.0)))
    moves.sort(key=lambda move: -round(abs(move.latest - move.source), 12))
    return tuple(moves[:_MOST_MOVES])
