import re
import runpy
from pathlib import Path

import numpy as np
from PIL import Image

SCRIPT = runpy.run_path(str(Path(__file__).parents[1] / "docs/record_run.py"))
HEADINGS = {
    "fig03_label_shift": "Figure 3 of Weber et al.",
    "fig03_label_shift_ours": "Figure 3 with our bounds.",
    "gp_synthetic": "Figures 2 and 3 of Stephenson et al.",
    "gp_co2": "Figure 5 of Stephenson et al.",
    "gp_co2_ours": "Not in the paper.",
    "gp_co2_distances": "Figure 16 of Stephenson et al.",
    "gp_calibration": "Not in the paper.",
}


def test_the_gallery_shows_each_figure_in_order_and_holds_nothing_large_stale_or_raw(tmp_path):
    run, gallery = tmp_path / "figures/laptop", tmp_path / "figures/gallery"
    for folder in (run, gallery, tmp_path / "docs"):
        folder.mkdir(parents=True)
    (gallery / "gp_stale.png").touch()
    (run / "findings.md").write_text("# Findings\n\nSeed 0.\n")
    for name, heading in HEADINGS.items():
        Image.new("RGB", (9, 9)).save(run / f"{name}.png")
        (run / f"{name}.caption.txt").write_text(f"{heading}\n\nAbout {name}.\n\nSeed 0.\n")
        (run / f"{name}.csv").write_text("x,y\n")
    noise = np.random.default_rng(0).integers(256, size=(750, 750), dtype=np.uint8)
    Image.fromarray(noise).save(run / "fig03_label_shift.png")
    (run / "fig03_label_shift_ours.csv").write_text("1,2\n" * 200_000)

    SCRIPT["main"](tmp_path)

    page = (tmp_path / "figures/README.md").read_text()
    assert re.findall(r"gallery/(\w+)\.png", page) == list(HEADINGS)
    assert all(f"About {name}." in page for name in HEADINGS)
    tables = ["fig03_label_shift", "gp_co2_distances", "gp_calibration"]
    assert re.findall(r"gallery/(\w+)\.csv", page) == tables
    assert {path.name for path in gallery.iterdir()} == set(re.findall(r"gallery/([\w.]+)", page))
    assert all(path.stat().st_size < 500_000 for path in gallery.iterdir())
    assert (tmp_path / "docs/findings.md").read_text().startswith("# Findings\n\nSeed 0.\n")
