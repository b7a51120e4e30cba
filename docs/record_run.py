"""Write docs/findings.md and docs/figures/ from a finished laptop run: ``make docs``."""

import io
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

RUN = Path("figures/laptop")
DOCS = Path("docs")
MOST_BYTES = 300_000

# These are shown on the page; the rest are linked.
SHOWN = {
    "fig01_generic_shift": "Certified error and JSD loss under any shift (Weber et al., Figure 1).",
    "fig03_label_shift": "Their Figure 3. The label-shift certificate excludes unseen classes.",
    "fig05_wasserstein": "Their Figure 5 as released, and with corrected baselines.",
    "fig14_natural_shift": "Real shifts, which the paper did not try.",
    "gp_co2": "The CO₂ forecast under the fitted kernel and a warped one (Stephenson et al.).",
    "gp_heart_rate": "Whether a patient's heart rate will reach the alarm.",
    "gp_mnist": "MNIST predictions that another kernel flips.",
    "gp_calibration": "How often each check raises an alarm. Its AUCs are on the mixed decisions "
    "that were audited, a part of those in the table above.",
}
ENDING = """\
`make docs` writes this page. [Where we differ](differences.md) and [the GP
experiments](gp-experiments.md) explain the verdicts; [models](models.md) and [data](data.md) have
the caveats.
"""


def shrunk(path: Path) -> bytes:
    """The picture with the largest palette that keeps it small."""
    picture = Image.open(path).convert("RGB")
    for colours in (256, 64, 32, 16):
        file = io.BytesIO()
        picture.quantize(colours, dither=Image.Dither.NONE).save(file, "png", optimize=True)
        if file.tell() < MOST_BYTES:
            return file.getvalue()
    raise SystemExit(f"{path} does not fit in {MOST_BYTES:,} bytes")


def gallery(names: list[str]) -> Iterator[str]:
    for name, words in SHOWN.items():
        yield from (words, "", f"![Figure](figures/{name}.png)", "")
    links = [
        f"[{name[3:5].lstrip('0')}](figures/{name}.png)" for name in names if name not in SHOWN
    ]
    yield "The other figures of Weber et al., and ours:"
    yield from (", ".join(links[start : start + 3]) + "," for start in range(0, len(links), 3))


def main(run: Path = RUN, docs: Path = DOCS) -> None:
    names = sorted(path.stem for path in run.glob("fig*.png"))
    pictures = {name: shrunk(run / f"{name}.png") for name in [*names, *SHOWN]}
    (docs / "figures").mkdir(exist_ok=True)
    for old in [*docs.glob("figures/fig[0-9]*.png"), *docs.glob("figures/gp_*.png")]:
        old.unlink()
    for name, content in pictures.items():
        (docs / "figures" / f"{name}.png").write_bytes(content)
    findings = (run / "findings.md").read_text(encoding="utf-8")
    figures = "\n".join(gallery(names)).removesuffix(",")
    page = f"{findings}\n{ENDING}\n## Figures\n\n{figures}.\n"
    (docs / "findings.md").write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
