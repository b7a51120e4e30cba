"""One small table, saved in each way that is read. Its rows are the expected values."""

import gzip
import io
import json
import sys
import tempfile
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from shiftcert import InputError
from shiftcert.readers import ReadOptions, limits, read_predictions, text
from shiftcert.readers.source import open_source

LABELS, SHARES = [1, 0, 1], [[0.25, 0.75], [0.5, 0.5], [1 - 2**-40, 2**-40]]
TABLE = pl.DataFrame(SHARES, ["prob_0", "prob_1"], orient="row").with_columns(
    label=pl.Series(LABELS)
)
CSV = TABLE.write_csv()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("formats") / "data"

    def write_and_read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_predictions(path, ReadOptions(**options))

    return write_and_read


def is_the_table(result):
    return (result.labels.tolist(), result.outputs.tolist()) == (LABELS, SHARES)


def written(write, **keywords):
    write(content := io.BytesIO(), **keywords)
    return content.getvalue()


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def workbook(**sheets):
    """The least that ECMA-376 asks of an .xlsx file."""

    def cell(value):
        inline = f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return inline if isinstance(value, str) else f"<c><v>{value!r}</v></c>"

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    names = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    link = '<Relationship Id="{0}" Type="' + kind + '/{1}" Target="{2}.xml"/>'
    links = "".join(link.format(name, "worksheet", f"worksheets/{name}") for name in sheets)
    root = link.format("book", "officeDocument", "xl/workbook")
    members = {
        "_rels/.rels": f"<Relationships>{root}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{names}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for name, rows in sheets.items():
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        members[f"xl/worksheets/{name}.xml"] = (
            f"<worksheet><sheetData>{data}</sheetData></worksheet>"
        )
    return zipped(members)


def test_containers(read):
    with xopen(packed := io.BytesIO(), "wb", format="zst", threads=0) as stream:
        stream.write(CSV.encode())
    contents = [packed.getvalue(), zipped({"a/b.csv": CSV, "__MACOSX/a/._b.csv": "x"})]
    contents += [written(TABLE.write_ipc), written(TABLE.write_ipc_stream)]
    contents += [gzip.compress(written(TABLE.write_parquet))]
    assert all(is_the_table(read(content)) for content in contents)
    with pytest.raises(InputError, match=r"'a\.csv', 'b\.csv'; unpack it"):
        read(zipped({"a.csv": CSV, "b.csv": CSV}))


def test_a_name_does_not_decide_the_compression(tmp_path):
    (tmp_path / "plain.csv.gz").write_text(CSV)
    assert is_the_table(read_predictions(tmp_path / "plain.csv.gz"))


def test_spreadsheets(read):
    rows = [["Results"], [], TABLE.columns, *TABLE.rows()]
    assert is_the_table(read(workbook(about=[["Read me"]], test=rows)))
    both = workbook(train=rows[:4], test=rows)
    with pytest.raises(InputError, match="'train', 'test'; name one with `sheet=`"):
        read(both)
    assert is_the_table(read(both, sheet="test"))
    with pytest.raises(InputError, match="totals"):
        read(workbook(test=[*rows, [1.75, 1.25, "Total"]]))


def test_parquet_parts(read, tmp_path):
    for day, part in enumerate([TABLE[:1], TABLE[1:]]):
        (tmp_path / f"day={day}").mkdir()
        part.write_parquet(tmp_path / f"day={day}/part.parquet")
    (tmp_path / "_SUCCESS").touch()
    assert is_the_table(read_predictions(tmp_path))
    assert is_the_table(read_predictions(tmp_path / "*/*.parquet"))
    TABLE.drop("label").write_parquet(tmp_path / "day=1/other.parquet")
    with pytest.raises(InputError, match="unlike the others"):
        read_predictions(tmp_path)


@pytest.mark.parametrize("sizes", [(1, 1), (1, 900), (900, 1)])
def test_joined_parquet_files_are_refused(read, sizes):
    parts = [TABLE.sample(size, with_replacement=True, seed=0) for size in sizes]
    with pytest.raises(InputError, match="joined end to end"):
        read(b"".join(written(part.write_parquet) for part in parts))


def test_joined_text_files(read):
    assert len(read(CSV + CSV.upper())) == 6
    with pytest.raises(InputError, match="line 5 is a second header"):
        read(CSV + TABLE.select("prob_1", "prob_0", "label").write_csv())
    with pytest.raises(InputError, match="line 3 is a second header"):
        read("label,prediction\na,b\nPrediction,Label\na,b\n")


def test_data_frames():
    frame = TABLE.to_pandas()
    mixed = frame.assign(label=[1, "0", 1.0], other=[object(), None, 3])
    lists = pd.DataFrame({"label": pd.Categorical(LABELS), "probs": list(np.array(SHARES))})
    plain_lists = lists.assign(probs=SHARES)
    for each in (TABLE, TABLE.lazy(), frame, frame.set_index("label"), mixed, lists, plain_lists):
        assert is_the_table(read_predictions(each))
    with pytest.raises(InputError, match=r"row 2 \(index 1\), column 'prob_0'"):
        read_predictions(frame.assign(prob_0=[0.25, None, 1]))
    with pytest.raises(InputError, match="a path or a data frame, not list"):
        read_predictions(SHARES)


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
def test_row_names_without_a_header_cell(read, separator):
    header, *rows = CSV.splitlines()
    lines = [header, *(f'"{name}",{row}' for name, row in enumerate(rows, 1))]
    assert is_the_table(read("\n".join(lines).replace(",", separator)))


def test_decimal_commas_are_not_taken_for_row_names(read):
    with pytest.raises(InputError, match="line 2 has 4 cells"):
        read("id,label,score\n1,0,0,5\n2,1,0,7\n")


@pytest.mark.parametrize("above", ["", 'Forest,TEST,PREDICTIONS,a,b\n{"depth": 4, "trees": 50}\n'])
def test_no_header(read, above):
    content = above + TABLE.write_csv(include_header=False) * 3
    with pytest.raises(InputError, match="The columns are '@1', '@2', '@3'"):
        read(content)
    result = read(content, label="@3", probabilities=["@1", "@2"])
    assert (result.labels.tolist(), result.outputs.tolist()) == (LABELS * 3, SHARES * 3)


def test_columns_without_a_name_of_their_own(read):
    result = read('"","fit",""\n"1",0.25,0\n"2",0.75,1\n', label="@3", score="fit")
    assert (result.labels.tolist(), result.outputs.tolist()) == ([0, 1], [0.25, 0.75])
    assert read("label,label,score\n1,0,0.5\n", label="@2").labels.tolist() == [0]


@pytest.mark.parametrize("mark", ["", "-", "None"])
def test_labels_that_are_yet_to_come(read, mark):
    assert read(f"label,score\n{mark},0.25\n{mark},0.75\n").labels is None


def test_names_that_polars_reads_as_patterns(read):
    table = pl.DataFrame({"*": [1, 0], "^s$": [0.75, 0.25], "^.*$": [5, 6]})
    for content in ("*,^s$,^.*$\n1,0.75,5\n0,0.25,6\n", json.dumps(table.to_dicts())):
        assert read(content, label="*", score="^s$").outputs.tolist() == [0.75, 0.25]


def test_a_list_of_one_score(read):
    assert read('{"label":1,"score":[0.75]}\n').outputs.tolist() == [0.75]


def test_empty_rows_do_not_hide_columns_named_after_the_classes(read):
    result = read("p.a,p.b,label\n0.25,0.75,b\n\n1,0,a\n,,\n")
    assert (result.classes, result.outputs.tolist()) == (("a", "b"), [[0.25, 0.75], [1, 0]])


def test_arff(read):
    names = "".join(f"@ATTRIBUTE {name} NUMERIC\n" for name in TABLE.columns)
    rows = TABLE.write_csv(include_header=False)
    assert is_the_table(read(f"% a run\n@RELATION run\n{names}\n@DATA\n{rows}%\n"))


IN_ONE_CELL = {
    "list": lambda a, b: [a, b],
    "object": lambda a, b: {"1": b, "0": a},
    "Spark": lambda a, b: {"type": 1, "size": None, "indices": None, "values": [a, b]},
    "sparse": lambda a, b: {"type": 0, "size": 2, "indices": [1, 0], "values": [b, a]},
    "pipeline": lambda a, b: [{"label": "1", "score": b}, {"label": "0", "score": a}],
    "NumPy's text": lambda a, b: f"[{a!r} {b!r}]",
    "NumPy's floats": lambda a, b: str([np.float64(a), np.float64(b)]),
    "Python's text": lambda a, b: str({0: a, 1: b}),
}


@pytest.mark.parametrize("form", IN_ONE_CELL)
def test_probabilities_in_one_cell(read, form):
    cells = [IN_ONE_CELL[form](*row) for row in SHARES]
    frame = pl.DataFrame({"label": LABELS, "probability": cells, "prediction": [1, 0, 0]})
    as_text = pl.Series([cell if isinstance(cell, str) else json.dumps(cell) for cell in cells])
    csv = frame.with_columns(probability=as_text).write_csv()
    for content in (written(frame.write_parquet), frame.write_ndjson(), frame.write_json(), csv):
        result = read(content)
        assert [int(result.classes[at]) for at in result.labels] == LABELS
        assert result.outputs[:, np.argsort(result.classes)].tolist() == SHARES


def test_an_object_with_other_classes_is_refused(read):
    rows = [{"label": "a", "probs": shares} for shares in ({"a": 1, "b": 0}, {"a": 1, "c": 0})]
    with pytest.raises(InputError, match=r"row 2.*a number for each of 'a', 'b'"):
        read("\n".join(map(json.dumps, rows)))


@pytest.mark.parametrize(("kind", "change"), [("logits", np.log), ("probabilities", np.array)])
def test_a_table_of_numbers_under_predictions(read, kind, change):
    result = read(written(np.savez, label_ids=LABELS, predictions=change(SHARES)))
    assert (result.kind, result.labels.tolist()) == (kind, LABELS)


@settings(max_examples=30)
@given(st.text("abcdeéñüßÅ€’ ", min_size=1).filter(str.strip), st.sampled_from(["utf-8", "cp1252"]))
def test_names_keep_their_letters(read, name, encoding):
    content = f"label,prediction\nx{name}x,other\nother,other\n".encode(encoding)
    assert f"x{name}x" in read(content).classes


def test_a_json_array_is_not_bound_by_the_length_of_a_line(read, monkeypatch):
    monkeypatch.setattr(limits, "LINE_BYTES", 20)
    assert is_the_table(read(TABLE.write_json()))


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [
        ("BLANK_LINES", CSV + "\n" * 999, "empty rows"),
        ("BLANK_LINES", CSV + ",,\n" * 99, "empty rows"),
        ("BLANK_LINES", TABLE.write_ndjson() + "\n" * 99, "empty rows"),
        ("COLUMNS", "label,score" + ",a" * 50, "columns"),
        ("CLASSES", "label,prediction\n" + "".join(f"{k},0\n" for k in range(51)), "classes"),
        ("CLASSES", ",".join(f"prob_{k}" for k in range(51)) + "\n1" + ",0" * 50, "classes"),
        ("CLASSES", json.dumps({"logits": [0.5] * 51}), "classes"),
        ("LINE_BYTES", "label,score,text\n0,1," + "a" * 99 + "\n", "a line is longer"),
        ("DOCUMENT_BYTES", TABLE.write_json(), "a JSON array is read up to"),
        ("DOCUMENT_BYTES", workbook(a=[]), "a spreadsheet is read up to"),
    ],
    ids=range(10),
)
def test_limits(read, monkeypatch, limit, content, message):
    monkeypatch.setattr(limits, limit, 50)
    monkeypatch.setattr(text, "BLOCK_BYTES", 40)
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(("rows", "message"), [(10**12, "more rows"), (10**8, "cut short")])
def test_an_array_that_claims_rows_it_lacks(read, rows, message):
    header = {"descr": "<f8", "fortran_order": False, "shape": (rows,)}
    claim = written(lambda file: np.lib.format.write_array_header_1_0(file, header))
    with pytest.raises(InputError, match=message):
        read(zipped({"scores.npy": claim}))


def test_the_copy_of_standard_input_has_no_name_to_leave_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CSV.encode())))
    with open_source("-") as source:
        assert (source.start(6), source.start(4)) == (b"prob_0", b"prob")
        assert list(tmp_path.iterdir()) == []


def test_joined_feather_and_zip_files_are_refused(read):
    arrays = written(np.savez, labels=LABELS, probs=SHARES)
    arrow = written(TABLE.write_ipc), written(TABLE.write_ipc_stream)
    for content in (*arrow, arrays, zipped({"data.csv": CSV})):
        assert is_the_table(read(content))
        with pytest.raises(InputError, match="joined end to end"):
            read(content * 2)


@pytest.mark.parametrize(
    "other",
    [
        pd.period_range("2024-01", periods=3, freq="M"),
        pd.interval_range(0, 3),
        pd.to_timedelta([1, 2, 3], unit="s"),
    ],
)
def test_periods_intervals_and_durations(read, other):
    frame = pd.DataFrame({"label": LABELS, "prediction": LABELS, "other": other})
    assert read_predictions(frame).labels.tolist() == LABELS
    for write in (frame.to_parquet, frame.to_feather):
        assert read(written(write)).labels.tolist() == LABELS
        with pytest.raises(InputError, match="save the column as text"):
            read(written(write), prediction="other")
