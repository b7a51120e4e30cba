"""A gate takes no assumption from a default, since a scheduler reads only its exit status."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from shiftcert.errors import InputError

if TYPE_CHECKING:
    from shiftcert.evaluation.metrics import Metric
    from shiftcert.evaluation.predictions import Predictions

_MOST_NAMES = 12


class Unstated(InputError):
    """A requirement was given without the assumptions that its answer rests on.

    Attributes:
        missing: Each keyword that must be stated, with an example of its value.
    """

    def __init__(self, reason: str, missing: Mapping[str, object]) -> None:
        super().__init__(reason, option=next(iter(missing)))
        self.missing = dict(missing)


def check_stated(
    tables: Sequence["Predictions"],
    required: Sequence["Metric"],
    *,
    radius: bool,
    cluster: bool,
    unused: Sequence[str],
    instead_of_radius: str = "",
) -> None:
    """Ask, in one message, for all that a gate needs and the user has not stated.

    Args:
        tables: Read with their questions deferred.
        required: The metrics that have a requirement.
        radius: Whether the radius was stated.
        cluster: Whether a column of clusters was named, or the user stated that there is none.
        unused: The columns that play no role. Any of them might say which rows are related.
        instead_of_radius: A clause that offers another way than a radius.
    """
    requests = []
    missing: dict[str, object] = {}
    if not radius:
        ways = ", ".join(filter(None, ["`radius=`", instead_of_radius]))
        requests.append(f"Say how far the data may drift with {ways}.")
        missing["radius"] = 0.1
    if unused and not cluster:
        names = ", ".join(map(repr, unused[:_MOST_NAMES]))
        if len(unused) > _MOST_NAMES:
            names += f" and {len(unused) - _MOST_NAMES:,} more"
        requests.append(
            f"The table has columns that are not used: {names}. If rows that share a "
            "value of one, such as a day or a user, are related, name it with `cluster=`. "
            "If the rows are independent, say `cluster=False`."
        )
        missing["cluster"] = False
        if "weight" not in tables[0].stated and not tables[0].questions:
            requests.append("If one says how much each row counts, name it with `weight=`.")
    if not cluster and len(ids := tables[0].roles.get("id", ())) > 1:
        requests.append(
            "Several columns make up a row's id, so rows that share one may be related. "
            f"Give `cluster={ids[0]}`, or `cluster=False`."
        )
        missing["cluster"] = ids[0]
    for question in {each.option: each for table in tables for each in table.questions}.values():
        requests.append(f"{question.reason[0].upper()}{question.reason[1:]}.")
        missing[str(question.option)] = question.column
    cut = [table for table in tables if any(map(table.cuts_by_default, required))]
    if cut:
        requests.append(
            "Say where the scores are cut with `threshold=`, or name the column of the model's "
            "own decisions with `prediction=`."
        )
        missing["threshold"] = 0.5
        if cut[0].positive is None:
            requests.append("A threshold needs the class that it is for, as `positive=`.")
            missing["positive"] = cut[0].score_of
    if missing:
        raise Unstated(" ".join(["a gate takes no assumption from a default.", *requests]), missing)
