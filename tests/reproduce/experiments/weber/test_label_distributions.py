import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproduce.experiments.weber.label_distributions import KINDS, draw_shifts, sample_label_shifts

counts_of_classes = st.lists(st.integers(1, 40), min_size=2, max_size=12)


def shifted_shares(kind, shares, count, rng):
    """Each draw's q, with the unseen share as one more class."""
    roots, unseen = draw_shifts(kind, shares, count, rng)
    known = shares[:, None] * roots**2
    return np.vstack([known / known.sum(axis=0) * (1 - unseen), unseen]).T


@given(counts_of_classes, st.integers(0, 1000))
def test_table_matches_equation_18_and_a_reweighting_of_the_rows(counts, seed):
    labels = np.repeat(np.arange(len(counts)), counts)
    losses = np.random.default_rng(seed).random(len(labels))
    shares = np.array(counts) / len(labels)
    table = sample_label_shifts(labels, {"loss": losses}, 30, np.random.default_rng(seed))

    replay = np.random.default_rng(seed)
    q = np.vstack([shifted_shares(kind, shares, 10, replay) for kind in KINDS])
    radii = np.linalg.norm(np.sqrt(q) - np.sqrt([*shares, 0]), axis=1) / np.sqrt(2)
    means = [np.sum(losses * row[labels] / np.take(counts, labels)) + row[-1] for row in q]
    np.testing.assert_allclose(table["radius"], radii, atol=1e-7)
    np.testing.assert_allclose(table["loss"], means, atol=1e-12)


@given(counts_of_classes, st.sampled_from(KINDS))
def test_each_kind_does_what_its_name_says(counts, kind):
    q = shifted_shares(kind, np.array(counts) / sum(counts), 50, np.random.default_rng(0))
    np.testing.assert_allclose(q.sum(axis=1), 1)
    assert np.all((q[:, :-1] == 0).any(axis=1) == (kind == "removed"))
    assert np.all((q[:, -1] > 0) == (kind == "unseen"))


@pytest.mark.parametrize(("classes", "rows"), [(2, 100), (10, 1000), (1000, 1300)])
def test_draws_cover_the_axis_even_when_many_classes_have_no_rows(classes, rows):
    labels = np.random.default_rng(0).integers(classes, size=rows)
    table = sample_label_shifts(labels, {"loss": np.zeros(rows)}, 4000, np.random.default_rng(0))
    assert len(table["kind"]) == 4000
    assert np.histogram(table["radius"], 20, (0, 1))[0].min() >= 10

    # Known classes reach no farther than a shift onto one of them.
    farthest = np.sqrt(1 - np.sqrt(1 / len(np.unique(labels))))
    known = table["radius"][table["kind"] != "unseen"]
    assert np.histogram(known, 10, (0, farthest))[0].min() >= 10


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="at least two classes"):
        sample_label_shifts(np.full(5, 3), {"loss": np.zeros(5)}, 9, np.random.default_rng(0))
