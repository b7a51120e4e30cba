"""The command and the targets of docs/gp-experiments.md, as a dry run."""

import re

import pytest

from reproduce.planning.settings import ROOT

PAGE = (ROOT / "docs/gp-experiments.md").read_text()


@pytest.mark.slow
def test_every_target_and_figure_number_makes_a_plan(fresh):
    target, scale = re.search(r"^snakemake --cores all (\w+) --config (\S+)", PAGE, re.M).groups()
    listed = " ".join(re.findall(r"` \| ([\d and]+) \|$", PAGE, re.M))
    numbers = {int(number) for number in re.findall(r"\d+", listed)}
    assert numbers == set(range(1, 19)) - {1, 10, 12}
    targets = {target, *re.findall(r"`(gp_\w+)`", PAGE), *(f"gp_fig{n:02}" for n in numbers)}
    planned = fresh.jobs("-n", *sorted(targets), scale=[scale], config=["device=cpu"])
    assert {"audit_synthetic", "audit_heart_rate", "audit_co2:co2", "judge_mnist"} <= planned
