from reproduce.files import write_json
from reproduce.planning.summary import summary

PAPER = {"scale": "paper", "skip": []}


def test_downloads_are_summed():
    text = summary(PAPER, 3, [1200, 50, None])
    assert "3 jobs at PAPER scale" in text
    assert "1.25 GB, and 1 of unknown size" in text


def test_the_hours_are_those_that_a_rehearsal_projected(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "scale=rehearsal" in summary(PAPER, 1, [])
    write_json(tmp_path / "data/rehearsal/costs.json", {"device": "A100", "hours": 7.24})
    assert "7.2 hours on A100" in summary(PAPER, 1, [])
