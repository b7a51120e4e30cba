"""A source and a target, opened so that like is compared with like."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from shiftcert.drift.digest import common_view
from shiftcert.errors import InputError
from shiftcert.readers.source import STANDARD_INPUT
from shiftcert.sample.classes import list_names
from shiftcert.sample.loading import Batch, ReadOptions, Sample, open_sample
from shiftcert.sample.metrics import RANKINGS, Metric

# Is told in a few words how far a long run has come.
Progress = Callable[[str], None]


class Pair(NamedTuple):
    """``reads`` has the kinds of output that both have first, and predicted classes last."""

    source: Sample
    target: Sample
    reads: Sequence[str]
    view: str
    both_decide: bool

    def doubts(self, metric: Metric) -> list[str]:
        """The checks that wait until both tables have been read."""
        self.source.check_scale(metric)
        self.target.check_scale(metric)
        return self.target.doubts_beside(self.source)


@contextmanager
def open_pair(source: Any, target: Any, metric: Metric, options: ReadOptions) -> Iterator[Pair]:
    if all(isinstance(data, str) and data == STANDARD_INPUT for data in (source, target)):
        raise InputError("only one of the source and the target can be standard input")
    with open_sample(source, options) as old, open_sample(target, options) as new:
        if not metric.of_classifier:
            yield Pair(old, new, metric.reads, "", False)
            return
        kinds = old.kinds(), new.kinds()
        shared = set(kinds[0]) & set(kinds[1])
        reads = sorted(RANKINGS, key=lambda kind: kind not in shared)
        if metric.threshold is not None or (shared == {"predictions"} and min(map(len, kinds)) > 1):
            reads.sort(key=lambda kind: kind == "predictions")
        view = common_view(min(own, key=reads.index, default=reads[0]) for own in kinds)
        yield Pair(old, new, reads, view, "predictions" in shared)


def stream(
    sample: Sample, progress: Progress | None, reads: Sequence[str], **arguments: Any
) -> Iterator[Batch]:
    """`Sample.batches`, refusing predictions that share no class with the sample they are like."""
    like, familiar = arguments.get("like"), False
    total = "" if sample.rows is None else f" of {sample.rows:,}"
    for batch in sample.batches(reads, **arguments):
        said = batch.predicted
        familiar = familiar or like is None or said is None or said.min() < len(like.classes)
        yield batch
        if progress:
            progress(f"read {batch.first + len(batch):,}{total} rows")
    if like and not familiar:
        ours, theirs = (
            list_names(like.classes),
            list_names(batch.outputs.classes[len(like.classes) :]),
        )
        reason = f"{sample.name} predicts {theirs}, but the source's classes are {ours}"
        raise InputError(reason, option="classes")


@contextmanager
def blaming(sample: Sample) -> Iterator[None]:
    """An error about arrays does not know which table they came from."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{sample.name}: {error.reason}", option=error.option) from error
