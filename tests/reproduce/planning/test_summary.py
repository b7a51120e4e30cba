from reproduce.planning.summary import summary

PAPER = {"scale": "paper", "skip": []}


def test_hours_and_gigabytes_are_summed():
    jobs = [{"gpu": 1, "threads": 4, "runtime": 90}, {"threads": 1, "runtime": 30}, {"threads": 1}]
    text = summary(PAPER, jobs, [1200, 50, None])
    assert "3 jobs at PAPER scale" in text
    assert "1.25 GB, and 1 of unknown size" in text
    assert "1.5 GPU hours, 6.5 CPU core hours" in text


def test_a_user_who_has_built_only_another_scale_is_told(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "figures/demo").mkdir(parents=True)
    assert "add --config scale=demo" in summary(PAPER, [], [])
    assert "add --config" not in summary(PAPER | {"scale": "demo"}, [], [])
