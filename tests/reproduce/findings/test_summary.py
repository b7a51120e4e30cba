from reproduce.files import read_json
from reproduce.findings import summary
from reproduce.findings.finding import OURS, Finding, Outcome, write_findings
from reproduce.results import write_result


def summarise(folder, *seeds):
    parts = [folder / f"{seed}.json" for seed in range(len(seeds))]
    for seed, (part, findings) in enumerate(zip(parts, seeds, strict=True)):
        write_result(folder / "result.json", {}, seed=seed + 4, confidence=0.9)
        write_findings(part, findings, results=[folder / "result.json"])
    files = {name: folder / f"findings.{name}" for name in ("markdown", "json", "html")}
    summary.main(parts=parts, scale="demo", skip=["yelp"], **files)
    return files["markdown"].read_text(), read_json(files["json"]), files["html"].read_text()


def finding(claim, outcome, paper="A", measured="|x| = 1", conclusion=""):
    return Finding(paper, claim, "4.1", "4", measured, "< 2", outcome, conclusion)


def test_conclusions_come_first_and_our_own_methods_last(tmp_path):
    own = finding("ours", Outcome.REPRODUCED, OURS, conclusion="So there.")
    page, _, html = summarise(tmp_path, [own, finding("tight", Outcome.QUALIFIED)])
    assert page.startswith("# Findings at demo scale\n\n- So there.\n")
    assert r"| tight | 4.1 | \|x\| = 1 | qualified |" in page
    assert page.endswith("| ours | \\|x\\| = 1 | holds |\n")
    assert "Seed 4. Each bound holds with 90% confidence." in page
    assert "Left out: yelp" in page
    assert "<td>&lt; 2</td>" in html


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
    assert "| c | 4.1 | m0 | reproduced in 2 of 3 seeds; refuted in 1 of 3 seeds |" in page
    assert "Seeds 4, 5, 6." in page
    assert data["findings"][0]["seeds"] == {"refuted": 1, "reproduced": 2}
