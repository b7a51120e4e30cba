"""One small table, however it is saved. Its Brier losses are worked out by hand."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import re
import subprocess
import sys
import zipfile
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from xopen import xopen

from shiftcert import InputError
from shiftcert.readers import open_source, text

CLEAN = "label,prob_café,prob_tea\ncafé,0.75,0.25\ntea,0.5,0.5\ntea,0.875,0.125\n"
BRIER = [0.25**2, 0.5**2, 0.875**2]
FRAME = pl.read_csv(CLEAN.encode())
HEADER, *ROWS = CLEAN.splitlines()
LISTS = pl.concat_list("prob_café", "prob_tea")


def written(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def zipped(members):
    def write(buffer):
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)

    return written(write)


def npz(**arrays):
    return written(lambda buffer: np.savez(buffer, **arrays))


def workbook(rows, more=""):
    """Text is stored as text, a number as a number, and "#N/A" as an error."""

    def cell(place, value):
        if isinstance(value, str) and value != "#N/A":
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}" t="{"e" if value == "#N/A" else "n"}"><v>{value}</v></c>'

    body = ""
    for n, row in enumerate(rows, 1):
        cells = [cell(f"{letter}{n}", value) for letter, value in zip("ABC", row, strict=False)]
        body += f'<row r="{n}">{"".join(cells)}</row>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="r" Type="{}/{}" Target="{}"/></Relationships>'
    book = f'<workbook xmlns:r="{kinds}"><sheets><sheet name="a" r:id="r"/></sheets></workbook>'
    sheet = f"<worksheet><sheetData>{body}{more}</sheetData></worksheet>"
    return zipped(
        {
            "_rels/.rels": link.format(kinds, "officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": link.format(kinds, "worksheet", "worksheets/1.xml"),
            "xl/workbook.xml": book,
            "xl/worksheets/1.xml": sheet,
        }
    )


def zstd(content):
    buffer = io.BytesIO()
    with xopen(buffer, "wb", format="zst", threads=0) as file:
        file.write(content)
    return buffer.getvalue()


PARQUET = written(FRAME.write_parquet)
SAVED = {
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace("0.", "0,"),
    "r's exponents": "label;prob_café;prob_tea\n"
    + "".join(f"{y};{a:.3e};{b:.3e}\n".replace(".", ",") for y, a, b in FRAME.rows()),
    "percentages": "label,prob_café,prob_tea\ncafé,75%,25%\ntea,50 %,50 %\ntea,87.5%,12.5%\n",
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,\n"),
    "title": "Predictions,,\nEach label and prediction and score or loss\n\n" + CLEAN,
    "numpy's header": "# " + CLEAN,
    "numpy's header with spaces": "# " + CLEAN.replace(",", " "),
    "a name over two lines": "\n".join([f'{HEADER},"a\nb"', *(f"{row},0" for row in ROWS)]),
    "repeated header": "\n".join([HEADER, ROWS[0], "\ufeff" + HEADER, *ROWS[1:]]),
    "letter case and spaces": CLEAN.replace("label,", " Label , ").replace("\ntea", "\nTea "),
    "trailing commas": "\n".join([HEADER, *(f"{row}," for row in ROWS)]),
    "a comma that ends the header": "\n".join([f"{HEADER},", *ROWS]),
    "lined up with spaces": FRAME.to_pandas().to_string(),
    "quotes after spaces": '"prob_café", "prob_tea", "label"\n'
    + "".join(f'{a}, {b}, "{y}"\n' for y, a, b in FRAME.rows()),
    "pandas' index": FRAME.to_pandas().to_csv(),
    "r's row names": '"label" "prob_café" "prob_tea"\n'
    + "".join(f'"{n}" {row.replace(",", " ")}\n' for n, row in enumerate(ROWS)),
    "a stray nul": "\n".join([f"{HEADER},note", f"{ROWS[0]},a\0", *(f"{r}," for r in ROWS[1:])]),
    "an inch mark": "\n".join([f"{HEADER},note", *(f'{row},5" disk' for row in ROWS)]),
    "prose over two lines": "\n".join([f"{HEADER},note", *(f'{r},"a\nb, c, d, e"' for r in ROWS)]),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zstd": zstd(CLEAN.encode()),
    "zip": zipped({"a/data.csv": CLEAN, "__MACOSX/._data.csv": "x"}),
    "parquet": PARQUET,
    "parquet in gzip": gzip.compress(PARQUET),
    "parquet in zip": zipped({"data.parquet": PARQUET}),
    "feather": written(FRAME.write_ipc),
    "json lines": FRAME.write_ndjson(),
    "json array": json.dumps(FRAME.to_dicts(), indent=1),
    "json with NaN": "\n".join(json.dumps(row | {"other": np.nan}) for row in FRAME.to_dicts()),
    "objects": FRAME.select(
        "label", probs=pl.struct(tea="prob_tea", café="prob_café")
    ).write_ndjson(),
    "objects as text": "label,probs\n"
    + "".join(f'{y},"{ {"café": a, "tea": b} }"\n' for y, a, b in FRAME.rows()),
    "npz": npz(
        labels=FRAME["label"].to_list(), probs=FRAME[:, 1:].to_numpy(), classes=["café", "tea"]
    ),
    "xlsx": workbook([["A title"], [], FRAME.columns, *FRAME.rows()]),
    "arff": "% a run\n@relation r\n@attribute label {café, tea}\n@attribute 'prob_café' real\n"
    "@attribute prob_tea real\n@data\n'café',0.75,0.25\ntea, 0.5, 0.5\n% x\n\"tea\",0.875,0.125\n",
    "polars": FRAME,
    "lazy": FRAME.lazy(),
    "pandas": FRAME.to_pandas().astype({"label": "category"}).set_index("label"),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_same_table_gives_the_same_losses(values, form):
    assert values(SAVED[form], "brier") == pytest.approx(BRIER)


@pytest.mark.parametrize(
    "outputs",
    [
        LISTS,
        LISTS.list.to_array(2),
        pl.format("[{}, {}]", "prob_café", "prob_tea"),
        pl.struct(type=1, size=None, indices=None, values=LISTS),
    ],
)
def test_probabilities_in_one_cell(values, outputs):
    frame = FRAME.select("label", probability=outputs)
    assert values(written(frame.write_parquet), "brier", classes="café,tea") == pytest.approx(BRIER)


def test_a_list_under_the_name_of_predictions_holds_logits(values, refusal):
    probabilities = FRAME[:, 1:].to_numpy()
    content = npz(label_ids=[0, 1, 1], predictions=np.log(probabilities))
    assert values(content, "brier") == pytest.approx(BRIER)
    content = npz(label_ids=[0, 1, 1], predictions=probabilities)
    assert refusal(content, "brier").option == "probabilities"
    assert values(content, "brier", probabilities="predictions") == pytest.approx(BRIER)


@pytest.mark.parametrize(
    "outputs",
    [
        {"scores": [0.25, 0.75, 0.25]},
        {"probs": [0.25, 0.75, 0.25]},
        {"logits": [-1.0, 1.0, -1.0]},
        {"logits": [[1.0, 0], [0, 1], [1, 0]]},
        {"predictions": ["NA", "EU", "NA"]},
    ],
)
def test_each_kind_of_stored_prediction_file(values, outputs):
    content = npz(labels=["NA", "EU", "EU"], classes=["NA", "EU"], cluster=[0, 0, 1], **outputs)
    assert values(content) == [0, 0, 1]


def test_a_file_without_a_header_keeps_its_first_row(values):
    assert values("1,0.25\n0,0.25\n", label="@1", score="@2") == [1, 0]
    assert values("a,b\nb,b\na,a\n", label="@1", prediction="@2") == [1, 0, 0]
    assert values("is,says\nb,b\na,a\n", label="@1", prediction="@2") == [0, 0]


def test_a_class_with_a_usual_name_does_not_make_its_row_the_header(values):
    rows = "win,win,win\nloss,loss,loss\nwin,loss,loss\n"
    assert values(rows, label="@1", prediction="@2") == [0, 0, 1]
    assert values("result,a,b\n" + rows, label="result", prediction="a") == [0, 0, 1]


def test_a_folder_of_parts_is_one_table(read, tmp_path):
    for day, part in enumerate([FRAME[:1], FRAME[1:]]):
        (tmp_path / f"parts/day={day}").mkdir(parents=True)
        part.write_parquet(tmp_path / f"parts/day={day}/part.parquet")
    (tmp_path / "parts/_SUCCESS").touch()
    for path in (tmp_path / "parts", tmp_path / "parts/*/*.parquet"):
        assert read(path, by="day").rows["group"].to_list() == ["0", "1", "1"]


def test_only_a_tables_own_folders_give_it_columns_and_rows(read, tmp_path):
    root = tmp_path / "label=tea/_runs"
    for name in ("v=1.1", "v=1.10", "v=a%2Fb", "v=__HIVE_DEFAULT_PARTITION__", "_temporary"):
        (root / name).mkdir(parents=True)
        FRAME[:1].write_parquet(root / name / "part.parquet")
    for path in (root, root / "**/*.parquet"):
        rows = read(path, by="v").rows
        assert sorted(rows["group"]) == ["(empty)", "1.1", "1.10", "a/b"]
        assert set(rows["label"]) == {"café"}


@pytest.mark.parametrize("answer", ["Step one, then\n" * 30 + "two", 'So:\n{"a": 1}\n{"a": 2}\n'])
def test_a_cell_may_hold_a_long_answer_of_several_lines(values, answer):
    frame = pl.DataFrame({"answer": [answer] * 3, "correct": [1, 0, 1]})
    assert values(frame.write_csv(), "pass-rate", value="correct") == [1, 0, 1]


def test_a_missing_value_that_leaves_no_empty_cell_is_refused(values, refusal):
    assert values("value\n1\n0\n\n\n", "pass-rate") == [1, 0]
    assert refusal("value\n1\n\n0\n", "pass-rate").row == 1
    assert refusal(pd.DataFrame({"value": [1, None]}).to_csv(index=False), "pass-rate").row == 1
    assert refusal("age label prediction note\n3 1 1 1\n 0 1 1\n").row == 1


def test_a_list_under_the_name_of_scores_needs_its_kind_named(values, refusal):
    content = written(pl.DataFrame({"label": [0, 1], "score": [[0.25], [0.25]]}).write_parquet)
    assert refusal(content).option == "probabilities"
    assert values(content, probabilities="score") == [0, 1]


def test_a_pandas_column_that_has_no_text_matters_only_if_it_is_used(values, refusal):
    sparse = pd.arrays.SparseArray([0, 1, 0])
    frame = FRAME.to_pandas().assign(image=[b"\xff\xd8"] * 3, dummy=sparse)
    assert values(frame, "brier") == pytest.approx(BRIER)
    assert refusal(frame, by="image").column == "image"


def test_a_key_may_hold_numbers_and_truth_values(values):
    content = '{"value": true}\n{"value": 0.0}\n{"value": 1}\n'
    assert values(content, "pass-rate") == [1, 0, 1]


def test_a_key_that_appears_late_is_read(read):
    content = '{"score": 0.25}\n' * 300 + '{"score": 0.25, "label": 1}\n'
    assert read(content, needs_labels=False).rows["label"].drop_nulls().to_list() == ["1"]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"columns": FRAME.columns, "data": FRAME.rows()}),
        json.dumps({"run": {"tags": [{"a": 1}], "results": FRAME.to_dicts()}}, indent=1),
        FRAME.to_pandas().to_json(),
        "\n\n".join(
            json.dumps(row | {"other": other})
            for row, other in zip(FRAME.to_dicts(), [{"a": 1}, [1], "x"], strict=True)
        ),
    ],
    ids=["split", "nested", "by column", "mixed kinds"],
)
def test_other_json_comes_with_a_line_that_converts_it(values, refusal, content):
    [program] = re.findall(r'python -c "(.*)" <', refusal(content, "brier").reason)
    converted = subprocess.check_output([sys.executable, "-c", program], input=content.encode())
    assert values(converted, "brier") == pytest.approx(BRIER)


def test_a_spreadsheets_cells_stay_what_they_are(values, refusal):
    codes = [["label", "prediction"], ["250.10", "250.1"], ["250.1", "250.1"]]
    assert values(workbook(codes), classes="250.1,250.10") == [1, 0]
    tiny = [["label", "score"], [0, 1e-12], [1, 2e-12]]
    assert values(workbook(tiny), "auc") == [1e-12, 2e-12]
    error = refusal(workbook([*tiny, ["#N/A", "#N/A"]]))
    assert (error.row, error.column) == (2, "label")
    assert refusal(workbook(tiny), sheet="b").option == "sheet"


def test_any_time_zone_is_read_and_a_day_is_the_local_one(read):
    late = pa.array([datetime(2024, 1, 31, 20)] * 3, pa.timestamp("us", "+05:30"))
    content = written(
        lambda buffer: pq.write_table(FRAME.to_arrow().append_column("t", late), buffer)
    )
    assert len(read(content)) == 3
    assert str(read(content, window="t").rows["window"][0]) == "2024-02-01"


@pytest.mark.parametrize("role", ["window", "by", "weight"])
def test_a_column_of_an_unusable_type_is_named(refusal, role):
    frame = FRAME.to_pandas().assign(month=pd.Period("2024-01"))
    assert refusal(frame.to_parquet(), **{role: "month"}).column == "month"


def test_mixed_objects_in_a_pandas_column(values):
    assert values(pd.DataFrame({"label": [1, "1.0", True], "prediction": [1, 1, 0]})) == [0, 0, 1]


def claiming(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    member = written(lambda buffer: np.lib.format.write_array_header_1_0(buffer, header))
    return zipped({"labels.npy": member, "score.npy": member})


UNREADABLE = {
    "empty": "",
    "only a header": HEADER,
    "only a header and a line end": HEADER + "\n",
    "binary": bytes(range(256)),
    "half a parquet file": PARQUET[:-20],
    "joined parquet files": PARQUET * 2,
    "joined feather files": SAVED["feather"] * 2,
    "joined zip archives": SAVED["zip"] * 2,
    "joined npz files": SAVED["npz"] * 2,
    "half an npz file": SAVED["npz"][:-40],
    "half a gzip file": SAVED["gzip"][:-12],
    "json in a fence": f"```json\n{SAVED['json lines']}```\n",
    "the top classes in a list": '{"label": 0, "prediction": [0, 2]}\n' * 2,
    "half a json line": SAVED["json lines"][:-9],
    "npy": written(lambda buffer: np.save(buffer, np.array([{}]))),
    "pickled": npz(labels=np.array([{}, {}]), score=[0.1, 0.9]),
    "arrays of two lengths": npz(labels=[0, 1, 1], score=[0.1, 0.9]),
    "claims 10¹² rows": claiming((10**12,)),
    "claims more than it has": claiming((10**8,)),
    "two files in a zip": zipped({"a.csv": CLEAN, "b.csv": CLEAN}),
    "a stray far cell": workbook(
        [FRAME.columns], '<row r="999999"><c r="XFD999999"><v>1</v></c></row>'
    ),
    "a short row": CLEAN + "tea,0.5\n",
    "decimal commas among commas": "label,score\n1,0,5\n1,0,25\n0,0,75\n",
    "stray quotes": 'label,score,note\n1,0.5,"a\n0,0.5,b\n1,0.5,c"\n0,0.1,d\n',
    "stray quotes before spaces": 'note, label, score\n"a, 1, 0.5\nb, 0, 0.5\nc", 0, 0.1\n',
    "stray quotes among tabs": 'label\tscore\tnote\n1\t0.5\t"a\n0\t0.5\t b\n1\t0.5\tc"\n',
    "an open quote": 'label,score,note\n1,0.2,a\n1,0.5,"a\n0,0.5,b\n1,0.5,c\n',
    "totals": "id,label,score\n1,0,0.2\n2,1,0.7\nTotal,1,0.9\n",
    "rows above the header": "0,0.2\n1,0.7\nlabel,score\n1,0.4\n",
    "too many titles": "a title\n" * 201 + CLEAN + "\n".join(ROWS * 99),
    "a sparse vector": '{"label": 0, "probability": {"type": 0, "size": 3, "indices": [0, 2], '
    '"values": [0.5, 0.5]}}\n' * 2,
    "lists of two lengths": '{"label": 0, "probs": [0.5, 0.5]}\n{"label": 0, "probs": [1.0]}\n',
}


@pytest.mark.parametrize("form", UNREADABLE)
def test_what_cannot_be_read_whole_is_refused_in_one_line(refusal, tmp_path, form):
    message = str(refusal(UNREADABLE[form]))
    assert message.startswith(str(tmp_path / "data"))
    assert "\n" not in message


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("MOST_LINE_CHARACTERS", CLEAN.replace("label", "x" * 3_000_000 + ",label")),
        ("MOST_EMPTY_CHARACTERS", CLEAN + "\n" * 3_000_000),
        ("MOST_DOCUMENT_BYTES", json.dumps(FRAME.to_dicts() * 20_000)),
    ],
    ids=["line", "empty rows", "json array"],
)
def test_text_past_a_limit_is_refused(refusal, monkeypatch, limit, content):
    monkeypatch.setattr(text, limit, 2**20)
    assert "limit" in refusal(content).reason


def test_an_error_names_the_line_however_many_are_skipped(refusal):
    error = refusal("A title\n\nlabel,score\n1,0.5\n\n \nlabel,score\n0,high\n")
    assert (error.place, error.column) == ("line 8", "score")


def test_rows_keep_their_positions_across_batches(refusal):
    frame = pl.DataFrame({"label": [0] * 300_000, "score": [0.25] * 299_999 + [None]})
    assert refusal(frame).row == 299_999


def test_the_origin_names_its_file_from_any_directory(read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_bytes(CLEAN.encode())
    assert read(Path("a.csv")).origin.paths == (Path.cwd() / "a.csv",)


def test_the_hash_is_of_the_bytes_that_were_read(read, tmp_path):
    assert read(SAVED["gzip"]).origin.digest == hashlib.sha256(SAVED["gzip"]).hexdigest()

    def read_while_it_grows():
        with open_source(tmp_path / "data") as source:
            with (tmp_path / "data").open("ab") as file:
                file.write(SAVED["gzip"])
            read(source)

    with pytest.raises(InputError, match="changed"):
        read_while_it_grows()
