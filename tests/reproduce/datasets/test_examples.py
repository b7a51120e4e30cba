import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproduce.datasets.examples import Examples, read_examples, write_examples

COUNT = 1234
RNG = np.random.default_rng(0)
LABELS = RNG.integers(3, size=COUNT)
INPUTS = {
    "pixels": RNG.integers(256, size=(COUNT, 4, 5, 3), dtype=np.uint8),
    "features": RNG.normal(size=(COUNT, 7)).astype(np.float32),
    "encoded": [RNG.bytes(row % 40) for row in range(COUNT)],
    "text": [(f"première {row}\n", "") for row in range(COUNT)],
}
ends = st.none() | st.integers(-COUNT - 5, COUNT + 5)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    for kind, inputs in INPUTS.items():
        examples = Examples(kind, inputs, LABELS, ("a", "b", "c"))
        uneven_batches = (
            examples.take(rows) for rows in (slice(3), slice(3, 700), slice(700, None))
        )
        write_examples(folder / kind, uneven_batches)
    return folder


@pytest.mark.parametrize("kind", INPUTS)
@given(start=ends, stop=ends)
def test_any_slice_of_the_file_equals_that_slice_of_the_examples(files, kind, start, stop):
    examples = read_examples(files / kind, slice(start, stop))
    expected = INPUTS[kind][start:stop]
    if isinstance(expected, list):
        assert examples.inputs == expected
    else:
        np.testing.assert_array_equal(examples.inputs, expected, strict=True)
    np.testing.assert_array_equal(examples.labels, LABELS[start:stop], strict=True)
    assert (examples.kind, examples.classes) == (kind, ("a", "b", "c"))


def test_pixels_can_be_changed_in_place(files):
    assert read_examples(files / "pixels").inputs.flags.writeable


def test_a_stepped_slice_is_refused(files):
    with pytest.raises(ValueError, match="consecutive"):
        read_examples(files / "text", slice(0, 10, 2))


@pytest.mark.parametrize(
    ("labels", "message"),
    [([0], "2 inputs and 1 labels"), ([0, 2], "label 2"), ([-1, 0], "label -1")],
)
def test_labels_must_fit_the_inputs_and_classes(labels, message):
    with pytest.raises(ValueError, match=message):
        Examples("text", [("x",), ("y",)], np.array(labels), ("a", "b"))


def test_an_empty_split_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no examples"):
        write_examples(tmp_path / "empty.parquet", [])
