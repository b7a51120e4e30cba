"""Each refusal gives flags that can be pasted, and pasting them gives the right answer."""

import gzip
import shlex

import pytest

# Of these 40 rows, the model gets 4 of the 20 positives and 4 of the 20 negatives wrong.
ROWS = [(n % 2, n % 2 ^ (n % 5 == 2)) for n in range(40)]


def table(header, line, more=""):
    """``line`` is a function of a row's number, its label and its prediction."""
    return "\n".join([header, *(line(n, *row) for n, row in enumerate(ROWS)), more])


def score(predicted):
    return 0.75 if predicted else 0.25


CASES = {
    "a confidence": (
        table("label,prediction_label,conf", lambda n, y, p: f"{y},{p},0.{70 + n % 9}"),
        "--score conf",
        "--top-score conf",
    ),
    "the other class's score": (
        table("label,score", lambda n, y, p: f"{y},{1 - score(p)}"),
        "",
        "--score-of 0",
    ),
    "an ignored label": (
        table("label,prediction", lambda n, y, p: f"{y},{p}", "-100,1"),
        "",
        "--skip-label -100",
    ),
    "a spreadsheet's error": (
        table("label,prediction", lambda n, y, p: f"{y},{p}", "#N/A,#N/A"),
        "",
        "--skip-label '#N/A'",
    ),
    "a factor's codes": (
        table("label,prediction", lambda n, y, p: f"{y},{p + 1}"),
        "",
        "--classes 0,1 --prediction-classes 1,2",
    ),
    "labels from 1": (
        table("label,logits", lambda n, y, p: f'{y + 1},"[{1 - p}, {2 * p}]"'),
        "",
        "--classes 1,2",
    ),
    "two letter cases": (
        table("label,prediction", lambda n, y, p: f"{'aAbB'[2 * y + (n > 9)]},{'ab'[p]}"),
        "",
        "--ignore-case",
    ),
    "a count": (table("label,pred,count", lambda n, y, p: f"{y},{p},3"), "", "--weight none"),
    "an id": (table("id,label,pred", lambda n, y, p: f"{n // 2},{y},{p}"), "", "--cluster id"),
}


@pytest.mark.parametrize("case", CASES)
def test_the_advice_of_a_refusal_works(command, save, case):
    content, first_try, advice = CASES[case]
    assert command("certify", save(content), *shlex.split(first_try)).refuses(advice)
    result = command("certify", "data.csv", *shlex.split(advice), "--json").json
    assert (result["n"], result["estimate"]) == (40, pytest.approx(0.2))


def test_ties_count_as_half_a_pair(command, save):
    path = save("label,score\n0,0.5\n1,0.9\n1,0.5\n")
    assert command("certify", path, "--metric", "auc", "--json").json["estimate"] == 0.75


def test_a_refusal_names_the_file_the_line_and_the_column(command, save):
    path = save(gzip.compress(b"Results\n\nlabel,score\n1,0.5\n0,\n"), "a.csv.gz")
    assert command("certify", path).refuses("a.csv.gz", "line 5", "'score'")
