"""The two recipes of docs/extending.md, followed to the letter in one checkout."""

import csv
import re
import shlex

import numpy as np
import pytest
import yaml

from reproduce.planning.settings import ROOT

pytestmark = pytest.mark.slow

PAGE = (ROOT / "docs/extending.md").read_text()
ROWS, WRONG_ROWS = 1000, 100


def use_only_ready_predictions(checkout, figures):
    """So that nothing is trained. Every wrong row is of class 0."""
    labels = np.arange(ROWS) % 2
    predicted = np.where(np.arange(ROWS) < 2 * WRONG_ROWS, 1, labels)
    np.savez(checkout.root / "mine.npz", labels=labels, logits=np.eye(2)[predicted])
    scale = yaml.safe_load((checkout.root / "tiny.yaml").read_text())
    mine = {"title": "Mine", "data_title": "Data", "predictions": "mine.npz", "figures": figures}
    scale["models"] = {"mine": mine}
    scale["experiments"]["fig15"] = {"setting": 1}
    (checkout.root / "tiny.yaml").write_text(yaml.safe_dump(scale))


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_a_new_bound_and_a_new_experiment_need_only_what_the_page_shows(fresh):
    use_only_ready_predictions(fresh, ["fig01", "fig02", "fig15"])
    edits = re.findall(r"`([\w/.]+)`:\n\n```python\n(.*?)```", PAGE, re.S)
    assert len(edits) == 4
    for file, code in edits:
        with (fresh.root / file).open("a") as stream:
            stream.write(code)
    commands = re.findall(r"^snakemake --cores all (.*) --config scale=demo$", PAGE, re.M)

    fresh.run(*shlex.split(" ".join(commands)))

    folder = fresh.root / "figures/tiny"
    for name, has_bound in [
        ("fig01_generic_shift_ours", True),
        ("fig01_generic_shift", False),
        ("fig02_auc_ours", False),
    ]:
        for suffix in ("caption.txt", "csv"):
            assert ("otal-variation" in (folder / f"{name}.{suffix}").read_text()) == has_bound
    upper = {
        (row["series"], row["radius"]): float(row["value"])
        for row in rows_of(folder / "fig01_generic_shift_ours.csv")
        if (row["metric"], row["side"]) == ("error", "upper")
    }
    # By hand: 0.1 + √(ln 100 / 2,000) + 0.1 √1.99.
    assert upper["Total-variation bound", "0.1"] == pytest.approx(0.28905, abs=1e-5)
    assert [float(row["error"]) for row in rows_of(folder / "fig15_class_errors.csv")] == [0.2, 0]
    assert (folder / "fig15_class_errors.caption.txt").read_text().startswith("Figure 15")


def test_a_model_cannot_list_a_figure_that_would_not_show_it(fresh):
    use_only_ready_predictions(fresh, ["fig01", "fig15"])
    assert "models.mine.figures: fig15" in fresh.run("-n", succeeds=False)
