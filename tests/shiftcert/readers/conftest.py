import pytest

from shiftcert import InputError, evaluate
from shiftcert.evaluation.metrics import as_metric
from shiftcert.readers import ReadKeywords, ReadOptions, read_predictions


@pytest.fixture
def read(tmp_path):
    """Read text, bytes, a path or a frame as `certify` would for this metric."""

    def write_and_read(content, metric="error", settings=None, **keywords):
        if isinstance(content, str | bytes):
            path = tmp_path / "data"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            content = path
        options = {k: keywords.pop(k) for k in ReadKeywords.__annotations__ if k in keywords}
        metrics = [as_metric(metric, **(settings or {}))]
        keywords.setdefault("needs_labels", True)
        return read_predictions(content, ReadOptions(**options), metrics=metrics, **keywords)

    return write_and_read


@pytest.fixture
def values(read):
    """The metric's value on each row."""

    def read_and_evaluate(content, metric="error", settings=None, **keywords):
        table = read(content, metric, settings, **keywords)
        return evaluate(table, as_metric(metric, **(settings or {}))).values.tolist()

    return read_and_evaluate


@pytest.fixture
def refusal(values):
    def catch(*arguments, **keywords):
        with pytest.raises(InputError) as caught:
            values(*arguments, **keywords)
        return caught.value

    return catch
