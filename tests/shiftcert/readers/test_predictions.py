import bz2
import csv
import io
import json
import lzma
import zipfile

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shiftcert import InputError
from shiftcert.readers import ReadOptions, limits, read_predictions, text
from shiftcert.sample.loading import open_sample


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("readers") / "data"


@pytest.fixture(scope="module")
def read(path):
    def write_and_read(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_predictions(path, ReadOptions(**options))

    return write_and_read


def names(predictions, codes):
    return [predictions.classes[code] for code in codes]


NAMES = ["cat", "a, b", 'say "hi"', "two\nlines", "x;y", "猫", "tab\there", "p|q", "5"]


@pytest.mark.slow
@given(
    rows=st.lists(
        st.tuples(st.sampled_from(NAMES), st.booleans(), st.floats(allow_nan=False)), min_size=1
    ),
    delimiter=st.sampled_from(",;\t|"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    decimal=st.sampled_from(".,"),
    block_bytes=st.sampled_from([64, 2**20]),
)
def test_what_the_csv_module_writes_is_read_back(
    read, rows, delimiter, line_end, encoding, quoting, decimal, block_bytes
):
    content = io.StringIO()
    writer = csv.writer(content, delimiter=delimiter, lineterminator=line_end, quoting=quoting)
    writer.writerow(["remark", "label", "score"])
    writer.writerows(
        [name, label, repr(score).replace(".", decimal)] for name, label, score in rows
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text, "BLOCK_BYTES", block_bytes)
        result = read(content.getvalue().encode(encoding), decimal=decimal)
    assert result.labels.tolist() == [label for _, label, _ in rows]
    assert result.outputs.tolist() == [score for _, _, score in rows]


@pytest.mark.slow
@given(st.data())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(read, path, data):
    table = pl.DataFrame({"label": ["a", "b"] * 3, "prob_a": [0.25] * 6, "prob_b": [0.75] * 6})
    packed, zipped = io.BytesIO(), io.BytesIO()
    table.write_parquet(packed)
    np.savez_compressed(zipped, labels=[0, 1], probs=np.eye(2))
    texts = table.write_csv().encode(), table.write_ndjson().encode()
    content = bytearray(data.draw(st.sampled_from([*texts, packed.getvalue(), zipped.getvalue()])))
    for _ in range(data.draw(st.integers(1, 3))):
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    try:
        outcome = f"{path}: {len(read(bytes(content)))} rows"
    except InputError as error:
        outcome = str(error)
    assert outcome.startswith(str(path))


def test_every_format_gives_the_same_rows(read):
    labels, probabilities = [1, 0, 1], [[0.25, 0.75], [0.5, 0.5], [1.0, 0.0]]
    lists = pl.DataFrame({"label": labels, "probs": probabilities})
    wide = pl.DataFrame(np.array(probabilities), ["prob_0", "prob_1"]).insert_column(
        0, lists["label"]
    )
    as_text = [{key: str(value) for key, value in row.items()} for row in wide.to_dicts()]
    contents = [wide.write_ndjson(), lists.write_ndjson(), json.dumps(lists.to_dicts(), indent=2)]
    contents += ["// exported\n" + "\n\n".join(map(json.dumps, as_text))]
    contents += [f"```\n{wide.write_csv()}```\n", wide.write_csv(line_terminator="\r\r\n")]
    contents += [module.compress(wide.write_csv().encode()) for module in (bz2, lzma)]
    arrays = lists.cast({"probs": pl.Array(pl.Float32, 2), "label": pl.String})
    for frame in (wide, lists, arrays.cast({"label": pl.Categorical})):
        frame.write_parquet(packed := io.BytesIO())
        contents.append(packed.getvalue())
    awkward = np.asfortranarray(probabilities, ">f4")
    np.savez(zipped := io.BytesIO(), labels=np.c_[labels], probs=awkward, epoch=3)
    for content in (*contents, zipped.getvalue()):
        result = read(content)
        assert (result.labels.tolist(), result.outputs.tolist()) == (labels, probabilities)


def test_an_npz_names_its_classes(read):
    classes = ["malignant", "benign"]
    np.savez(zipped := io.BytesIO(), labels=[1, 1, 0], logits=np.zeros((3, 2)), classes=classes)
    result = read(zipped.getvalue())
    assert names(result, result.labels) == ["benign", "benign", "malignant"]


@pytest.mark.parametrize("write", ["write_csv", "write_ndjson", "write_parquet"])
def test_batches_join_up_and_errors_count_from_the_top(path, monkeypatch, write):
    monkeypatch.setattr(text, "BLOCK_BYTES", 200)
    monkeypatch.setattr("shiftcert.readers.table.BATCH_CELLS", 30)
    table = pl.DataFrame({"label": ["b"] * 60 + ["a"] * 40, "prob_a": 0.75, "prob_b": 0.25})

    def errors():
        getattr(table, write)(path)
        with open_sample(path) as sample:
            return sample.evaluation("error", keep_labels=True)

    evaluation = errors()
    assert evaluation.values.tolist() == evaluation.labels.tolist() == [1] * 60 + [0] * 40
    table[76, "prob_b"] = -0.25
    place = {"write_csv": "line 78", "write_ndjson": "line 77", "write_parquet": "index 76"}[write]
    with pytest.raises(InputError, match=rf"row 77 \({place}\), column 'prob_b'"):
        errors()


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ('label,score\n1,"1,234.5"\n0,2\n', {}, [1234.5, 2]),
        ("label;score\n1;1.234\n0;0,5\n", {}, [1234, 0.5]),
        ("label;score\n1;1.234\n0;0.5\n", {}, [1.234, 0.5]),
        ("label;score\n1;1\u202f234,5\n0;\u22122\n", {}, [1234.5, -2]),
        ("label\tscore\n1\t1,234\n0\t2\n", {"decimal": ","}, [1.234, 2]),
        ("label\tscore\n1\t1,234\n0\t2\n", {"decimal": "."}, [1234, 2]),
        ("score\n0,5\n2\n\n\n", {}, [0.5, 2]),
        ("\tscore\n0\t0.5\n1\t2\n", {}, [0.5, 2]),
    ],
)
def test_numbers_as_they_are_written(read, content, options, expected):
    assert read(content, **options).outputs.tolist() == expected


@pytest.mark.parametrize(
    ("content", "options", "labels", "predicted"),
    [
        ("label,prediction\nCat,CAT\nDog,DOG\n", {}, "Cat Dog", "Cat Dog"),
        ("label,prediction\nA,a\na,a\n", {"ignore_case": False}, "A a", "a a"),
        ("label,prediction\nA,a\na,b\n", {"ignore_case": True}, "A A", "A b"),
        ("label,prob_A,prob_a\nA,0,1\na,0,1\n", {}, "A a", "a a"),
        ("label,prediction\nTrue,1\nFalse,1E+00\n", {}, "true false", "true true"),
        ("label,prediction\nNone,Mild\nMild,Mild\n", {}, "None Mild", "Mild Mild"),
        ("label,prediction\nNA,EU\nEU,EU\n", {"classes": ["NA", "EU"]}, "NA EU", "EU EU"),
        ("label,prediction\n\u00e9,e\u0301\nb,b\n", {}, "\u00e9 b", "\u00e9 b"),
        ("label,prob_-1,prob_1\n-1,0,1\n1,0,1\n", {}, "-1 1", "1 1"),
        ("label,Prob Big Cat,Prob Dog\nbig_cat,0,1\n", {}, "Big Cat", "Dog"),
        ("label,prob_spam\nham,0.9\nspam,0.8\n", {}, "ham spam", "spam spam"),
        ("y,p0,p1\n0,0,1\n1,0,1\n", {"label": "y", "probabilities": "p"}, "0 1", "1 1"),
        # Listing the classes in another order must not swap the columns.
        ("label,prob_b,prob_a\na,1,0\nb,1,0\n", {"classes": ["a", "b"]}, "a b", "b b"),
        ("label,prob_b,prob_a\n0,1,0\n1,1,0\n", {"classes": ["a", "b"]}, "a b", "b b"),
    ],
)
def test_classes_as_they_are_written(read, content, options, labels, predicted):
    result = read(content, **options)
    assert " ".join(names(result, result.labels)) == labels
    assert " ".join(names(result, result.predicted())) == predicted


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("label\tscore\n1\t2\n0\t1,234\n", r"row 2 \(line 3\), column 'score'.*`decimal="),
        ("label;score\n1;1.234\n0;987\n", "`decimal="),
        ("label;score\n1;0.5\n0;0,5\n", "row 2.*`decimal="),
        ("label,score\n1,0.5\n0,0,5\n", "line 3 has 3 cells"),
        ('label,prediction\na,"a\nb,b\n', "line 2 has a quotation mark"),
        ('Title\n\nlabel,score,text\n1,1,"a\nb"\n\n0,x,c\n', r"row 2 \(line 7\).*'x' is not a"),
        ("score\n1\n\n2\n", r"row 2 \(line 3\).*empty"),
        ("label,prediction\nCat,cat\ncat,cat\n", "row 2.*ignore_case=True.*ignore_case=False"),
        ("label,prediction\n1,0.93\n", "column 'prediction'.*`score="),
        ("label,prediction\n1,1\n0,None\n", "row 2.*missing"),
        ("label,prediction\ncat,0\ndog,1\n", "`classes="),
        ("label,prob_cat,prob_dog\n0,1,0\n", "`classes="),
        ("label,prob_1,prob_1.0\n1,1,0\n", "named twice"),
        ("label,label,prediction\n1,0,1\n", "2 columns are named"),
        ("id,label,prediction\na,1,1\nb,2,1\nTotal,3,2\n", "line 4 looks like a row of totals"),
        ("label,guess\n1,1\n", "'label', 'guess'.*`prediction="),
        ('{"label":{"0":1,"1":0},"prediction":{"0":1,"1":1}}', "an object for each row"),
        ('{"label":0,"probs":[1,0]}\n{"label":0,"probs":[1]}\n', r"line 2.*1 numbers, but"),
        ('{"label":0,"score":1}\n{"label":0,"sc', "line 2 is not one whole JSON object"),
        (b"\x00\x01\x02\x00\x00\xff", "this is not CSV"),
    ],
)
def test_what_is_ambiguous_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_what_is_unusual_gets_a_note(read):
    assert "'about 1' in row 2" in read("label,prediction\n1,1\nabout 1,1\n").notes[0]
    assert "`prediction=" in read("label,prediction,score\n1,1,0.5\n").notes[0]


def test_a_damaged_spreadsheet_is_refused(read):
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    with pytest.raises(InputError, match="damaged"):
        read(zipped.getvalue())


def test_limits_are_named(read, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 2)
    table = pl.DataFrame({"prediction": [1, 2, 3]})
    table.write_parquet(packed := io.BytesIO())
    for content in (table.write_csv(), packed.getvalue()):
        with pytest.raises(InputError, match="more rows than the limit of 2"):
            read(content)
    with pytest.raises(InputError, match="a line is longer than the limit"):
        read(b"x" * (text.BLOCK_BYTES + limits.LINE_BYTES))


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ('label,score,text\n1,0.9,"so\n0,0.8,b\n1,0.1,good"\n0,0.2,d\n', "2 to 4"),
        ('text,label,score\nd,0,0.2\n"so,1,0.9\ngood",0,0.8\n', "3 to 4"),
        ('label,text,prediction\ncat,"so,cat\ndog,good",bird\n', "2 to 3"),
        ('label;score;text\n1;0,9;"so\n0;0,8;good"\n', "2 to 3"),
    ],
)
def test_rows_that_stray_quotes_join_are_refused(read, content, lines):
    with pytest.raises(InputError, match=f"quotation marks join lines {lines} into one row"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        'label,score,text\n1,0.9,"Dear all,\nred,green,blue"\n0,0.2,"a\nb"\n',
        'text,label,prediction\n"Well, yes, no\nmaybe",cat,cat\n"a\nb",dog,cat\n',
    ],
)
def test_cells_of_several_lines_are_read_and_counted(read, content):
    result = read(content)
    assert len(result) == 2
    assert "spans several lines: 2, the first on lines 2 to 3" in result.notes[0]


@pytest.mark.parametrize(
    ("name", "kind"),
    [("prob", "probabilities"), ("Probability", "probabilities"), ("logit", "logits")],
)
def test_a_lone_column_speaks_for_the_positive_class(read, name, kind):
    result = read(f"label,{name}\n0,0.25\n1,0.75\n")
    assert (result.kind, result.positive, result.outputs.tolist()) == (kind, "1", [0.25, 0.75])
    assert read(f"label,prediction,{name}\n0,0,0.9\n1,1,0.8\n").kind == "predictions"
    assert read(f"label,{name},prob_0,prob_1\n0,0.9,0.9,0.1\n").outputs.tolist() == [[0.9, 0.1]]
    with pytest.raises(InputError, match="`positive="):
        read(f"label,{name}\nham,0.25\nspam,0.75\n")
    with pytest.raises(InputError, match="needs two classes"):
        read(f"label,{name}\n0,0.25\n1,0.75\n2,0.5\n")


def test_the_word_average_alone_does_not_make_a_row_of_totals(read):
    result = read("label,score,review\n1,0.9,good\n0,0.2,bad\n1,0.6,average\n")
    assert (len(result), result.notes) == (3, ())
    result = read("review,label,score\ngood,1,0.9\nbad,0,0.2\naverage,1,0.6\n")
    assert (len(result), result.notes) == (
        3,
        ("Line 4 starts with 'average', but counts as data.",),
    )


@pytest.mark.parametrize(
    "content",
    [
        "id,score\na,0.1\nb,0.2\nc,0.2\nAverage,0.17\n",
        "score;id\n0,1;a\n0,2;b\n0,3;Sum\n",
        "label,prediction\n1,1\n0,1\nAverage,1\n",
    ],
)
def test_a_row_of_totals_is_refused(read, content):
    with pytest.raises(InputError, match="looks like a row of totals"):
        read(content)
