import pytest

from reproduce.files import read_json
from reproduce.findings import summary
from reproduce.findings.finding import OURS, Finding, Outcome, write_findings
from reproduce.results import write_result


def summarise(folder, *seeds, scale="demo"):
    parts = [folder / f"{seed}.json" for seed in range(len(seeds))]
    for seed, (part, findings) in enumerate(zip(parts, seeds, strict=True)):
        write_result(folder / "result.json", {}, seed=seed + 4, confidence=0.9)
        write_findings(part, findings, results=[folder / "result.json"])
    files = {name: folder / f"findings.{name}" for name in ("markdown", "json", "html")}
    summary.main(parts=parts, scale=scale, skip=["yelp"], **files)
    return files["markdown"].read_text(), read_json(files["json"]), files["html"].read_text()


def finding(claim, outcome, paper="A", measured="L* = 1.", **more):
    return Finding(paper, claim, "§4.1", "4", measured, "x < 2.", outcome, **more)


def test_conclusions_come_first_and_our_own_methods_last(tmp_path):
    own = finding("ours", Outcome.REPRODUCED, OURS, conclusion="So there.")
    page, _, html = summarise(tmp_path, [own, finding("tight", Outcome.QUALIFIED)])
    assert page.startswith("# Findings at demo scale\n\n- So there.\n")
    assert page.index("### Qualified: tight\n\nL\\* = 1.") < page.index("### Confirmed: ours")
    assert "Seed 4. Each bound holds with 90% confidence." in page
    assert "yelp" in page
    assert "x &lt; 2." in html


@pytest.mark.parametrize(("scale", "stand_in"), [("demo", "toy data"), ("rehearsal", "")])
def test_a_stand_in_or_a_rehearsal_gives_a_measurement_and_no_verdict(tmp_path, scale, stand_in):
    claim = finding("c", Outcome.REFUTED, conclusion="So there.", stand_in=stand_in)
    page, data, _ = summarise(tmp_path, [claim], scale=scale)
    assert data["findings"][0]["outcome"] == "untested"
    assert "= 1." in page
    assert (stand_in or scale) in page
    assert "So there." not in page


def test_the_json_keeps_the_fields_of_version_0_1(tmp_path):
    _, data, _ = summarise(tmp_path, [finding(outcome, outcome) for outcome in Outcome])
    settings = {"schema": 1, "scale": "demo", "seed": 4, "confidence": 0.9, "skip": ["yelp"]}
    assert settings.items() <= data.items()
    assert {"paper", "claim", "figure", "measured", "criterion"} <= data["findings"][0].keys()
    assert [(row["holds"], row["verdict"]) for row in data["findings"]] == [
        *[(True, "holds")] * 2,
        (False, "does not hold"),
        (None, "not tested at this scale"),
    ]


def test_each_verdict_is_counted_over_the_seeds(tmp_path):
    outcomes = Outcome.REFUTED, Outcome.REPRODUCED, Outcome.REPRODUCED
    seeds = [[finding("c", outcome, measured=f"m{i}")] for i, outcome in enumerate(outcomes)]
    page, data, _ = summarise(tmp_path, *seeds)
    assert "m0 Of 3 seeds, the claim is reproduced in 2 and refuted in 1." in page
    assert "Seeds 4, 5, 6." in page
    assert data["findings"][0]["seeds"] == {"refuted": 1, "reproduced": 2}
