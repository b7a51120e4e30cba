import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "docs/record_run.py"))


@pytest.mark.slow
def test_the_page_shows_or_links_each_picture_and_none_is_large_or_stale(tmp_path):
    run, docs = tmp_path / "run", tmp_path / "docs"
    run.mkdir()
    (docs / "figures").mkdir(parents=True)
    for name in ("gp_stale.png", "rule-graph.png"):
        (docs / "figures" / name).touch()
    (run / "findings.md").write_text("# Findings\n")
    for name in SCRIPT["SHOWN"]:
        Image.new("RGB", (9, 9)).save(run / f"{name}.png")
    noise = np.random.default_rng(0).integers(256, size=(600, 600), dtype=np.uint8)
    Image.fromarray(noise).save(run / "fig03_noise.png")

    SCRIPT["main"](run, docs)

    page = (docs / "findings.md").read_text()
    names = {f"{name}.png" for name in [*SCRIPT["SHOWN"], "fig03_noise"]}
    assert {path.name for path in docs.glob("figures/*")} == {*names, "rule-graph.png"}
    assert all(f"](figures/{name})" in page for name in names)
    assert (docs / "figures/fig03_noise.png").stat().st_size < 300_000
