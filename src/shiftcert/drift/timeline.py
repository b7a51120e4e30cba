"""What monitoring finds for one metric."""

from dataclasses import dataclass
from enum import StrEnum

from shiftcert.drift.windows import WindowName
from shiftcert.evaluation.metrics import Metric

HISTORY = "history"


class Status(StrEnum):
    """What is known of a window's requirement, from best to worst.

    PASSED rests on a radius that was learnt from labels, which is a heuristic.
    """

    CERTIFIED = "certified"
    PASSED = "passed"
    CANNOT_TELL = "cannot tell"
    FAILING = "certainly failing"

    @property
    def severity(self) -> int:
        return list(Status).index(self)

    @property
    def passes(self) -> bool:
        return self in (Status.CERTIFIED, Status.PASSED)


@dataclass(frozen=True)
class Window:
    """One window, with an interval for the value that all its labels would show.

    Attributes:
        radius: The hidden shift that the interval allows for; None if it rests on labels alone.
        measured: The metric on the ``n_labelled`` rows that have a label.
        uncapped: A capped metric without its cap, on those rows or, if worse, on the source.
        needed_radius: The least radius that would have held that value, without sampled labels.
        n_sampled: The rows that were drawn at random, of which ``n_sampled_labelled`` have a label.
        unfamiliar: The share of rows that count as the worst case, being unlike the source's.
        status: None unless a gate judges this window.
        labels_needed: About how many sampled labels would settle it, if it cannot be told.
    """

    window: WindowName
    n: int
    estimate: float
    lower: float
    upper: float
    radius: float | None
    measured: float | None
    uncapped: float | None
    needed_radius: float | None
    n_labelled: int
    n_sampled: int
    n_sampled_labelled: int
    unfamiliar: float
    status: Status | None = None
    labels_needed: int | None = None

    @property
    def outside(self) -> bool:
        """Whether its labels show more hidden shift than was allowed for."""
        return self.radius is not None and (self.needed_radius or 0) > self.radius


@dataclass(frozen=True)
class Timeline:
    """One metric in every window. The fields from ``required`` on are those of its requirement.

    Attributes:
        refuted: Whether the labels contradict a stated radius.
        passed: Whether every judged window passes or, for a pager, no alarm rings.
        worst: The judged window that fares worst, and so gives the verdict.
        worst_radius: The radius at which it was judged, which its labels may have raised.
        settled: Whether its labels decide it, with no assumption.
        tipping_radius: The hidden radius beyond which the gate cannot tell.
        alarm: The window at which the pager first rings.
    """

    metric: Metric
    windows: tuple[Window, ...]
    refuted: bool
    required: float | None = None
    passed: bool | None = None
    worst: Window | None = None
    worst_radius: float | None = None
    settled: bool = False
    tipping_radius: float | None = None
    alarm: Window | None = None

    def __bool__(self) -> bool:
        if self.passed is None:
            raise TypeError("nothing is required of this metric, so it is neither true nor false")
        return self.passed

    @property
    def status(self) -> Status | None:
        return None if self.worst is None else self.worst.status
