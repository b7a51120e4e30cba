"""The commands of the README and docs/reproducing.md, as dry runs, and that page's module."""

import re
import shlex

import pytest

from reproduce.planning.settings import ROOT

pytestmark = pytest.mark.slow

PAGE = (ROOT / "docs/reproducing.md").read_text().replace("\\\n", "")
README = (ROOT / "README.md").read_text()
# Real runs elsewhere in this folder cover the report, and conda.
COMMANDS = {
    tuple(word for word in shlex.split(line, comments=True) if word not in ("-n", "--use-conda"))
    for line in re.findall(r"^snakemake (?!--report)(.*)", README + PAGE, re.M)
}


@pytest.mark.parametrize("words", sorted(COMMANDS), ids=" ".join)
def test_a_command_makes_a_plan(fresh, words):
    command, _, setting = shlex.join(words).partition(" --config ")
    scale, *others = setting.split() or ["scale=paper"]
    output = fresh.run("-n", *shlex.split(command), scale=[scale, *others], config=["device=cpu"])
    assert f"{scale.removeprefix('scale=').upper()} scale" in output


def test_the_module_makes_a_plan(elsewhere):
    (elsewhere.root / "shiftcert").symlink_to(ROOT)
    (elsewhere.root / "Snakefile").write_text(re.search(r"```python\n(.*?)```", PAGE, re.S)[1])
    assert "shiftcert_plot_fig04" in elsewhere.jobs("-n", "shiftcert_all")
