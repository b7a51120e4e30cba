"""A gate takes no assumption from a default, since a scheduler reads only its exit status."""

from collections.abc import Mapping, Sequence

from shiftcert.errors import InputError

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
    *,
    radius: bool,
    cluster: bool,
    unused: Sequence[str],
    cuts_scores: bool,
    instead_of_radius: str = "",
    questions: Sequence[InputError] = (),
) -> None:
    """Ask, in one message, for all that a gate needs and the user has not stated.

    Args:
        radius: Whether the radius was stated.
        cluster: Whether a column of clusters was named, or the user stated that there is none.
        unused: The columns that play no role. Any of them might say which rows are related.
        cuts_scores: Whether a required metric cuts scores at a threshold that was not stated.
        instead_of_radius: A clause that offers another way than a radius.
        questions: The reader's, about a column that seems to hold weights or clusters.
    """
    requests = []
    missing: dict[str, object] = {}
    if not radius:
        ways = ", ".join(filter(None, ["`radius=`", instead_of_radius]))
        requests.append(f"Say how far the data may drift with {ways}.")
        missing["radius"] = 0.1
    if unused and not cluster:
        requests.append(
            f"The table has columns that are not used: {_names(unused)}. If rows that share a "
            "value of one, such as a day or a user, are related, name it with `cluster=`. "
            "If the rows are independent, say `cluster=False`."
        )
        missing["cluster"] = False
    for question in questions:
        requests.append(f"{question.reason[0].upper()}{question.reason[1:]}.")
        missing[str(question.option)] = question.column
    if cuts_scores:
        requests.append(
            "Say where the scores are cut with `threshold=`, or name the column of the model's "
            "own decisions with `prediction=`."
        )
        missing["threshold"] = 0.5
    if missing:
        raise Unstated(" ".join(["a gate takes no assumption from a default.", *requests]), missing)


def _names(columns: Sequence[str]) -> str:
    names = ", ".join(map(repr, columns[:_MOST_NAMES]))
    if len(columns) > _MOST_NAMES:
        return f"{names} and {len(columns) - _MOST_NAMES:,} more"
    return names
