"""Record a finished laptop run as the gallery in figures/ and as docs/findings.md."""

import io
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

MOST_BYTES = 450_000
# The other tables hold the publishers' measurements, which are not ours to pass on.
OUR_OWN_NUMBERS = re.compile(r"fig\d.*|gp_calibration.*|gp_.*_(distances|verdicts|accuracy)")
PAPERS = {
    "fig": "Certificates against distribution shift (Weber et al. 2022)",
    "gp_": "Gaussian processes under another kernel (Stephenson et al. 2022)",
}
INTRODUCTION = """\
# Figures

These are the figures of one run at `laptop` scale, which `make gallery` records. A figure of a
paper comes first as the paper has it. Where we add a bound or correct one, our version follows.
[The findings](../docs/findings.md) judge the papers' claims, and
[where we differ](../docs/differences.md) explains the corrections. The findings also define the
terms. This scale has fewer restarts, samples and MNIST images than the full run.

The command under each figure redraws it in `figures/laptop/`, as PNG and PDF. Beside it you will
find its caption, and the numbers that it draws as a CSV file. Small tables are linked here too.
"""
ENDING = """\
`make gallery` writes this page and [the gallery of figures](../figures/README.md) from a `laptop`
run. [Where we differ](differences.md) explains our corrections and the choices behind the verdicts.
"""


def shrunk(path: Path) -> bytes:
    """The picture with the largest palette that keeps it small."""
    picture = Image.open(path).convert("RGB")
    for colours in (256, 64, 16):
        file = io.BytesIO()
        # Unlike the default, this method keeps the colour of a thin line.
        palette = picture.quantize(colours, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        palette.save(file, "png")
        if file.tell() < MOST_BYTES:
            return file.getvalue()
    raise SystemExit(f"{path} does not fit in {MOST_BYTES:,} bytes")


def caption_of(picture: Path) -> list[str]:
    """The heading, the further paragraphs, and last the versions. Markdown shares their escapes."""
    return picture.with_suffix(".caption.txt").read_text(encoding="utf-8").strip().split("\n\n")


def in_order(pictures: list[Path]) -> list[Path]:
    """By the paper's numbers, each with our version after it, and then those that it lacks."""

    def place(picture: Path) -> tuple[int, str]:
        papers = picture.with_stem(picture.stem.removesuffix("_ours"))
        number = re.match(r"Figures? (\d+)", caption_of(papers if papers.exists() else picture)[0])
        return int(number[1]) if number else 100, picture.stem

    return sorted(pictures, key=place)


def section(pictures: list[Path], tables: set[str]) -> Iterator[str]:
    above: list[str] = []
    for picture in in_order(pictures):
        name = picture.stem
        heading, *paragraphs, _ = caption_of(picture)
        yield f"### {heading.removesuffix('.')}"
        yield f"![{heading}](gallery/{name}.png)"
        for text in paragraphs:
            said_above = "laptop scale" in text or (name.endswith("_ours") and text in above)
            if not said_above:
                yield text
        if name in tables:
            yield f"The numbers are in [{name}.csv](gallery/{name}.csv)."
        target = name[:5] if name.startswith("fig") else f"figures/laptop/{name}.png"
        yield f"```sh\nsnakemake --cores all {target} --config scale=laptop\n```"
        above = paragraphs


def main(root: Path = Path()) -> None:
    run, gallery = root / "figures/laptop", root / "figures/gallery"
    findings = (run / "findings.md").read_text(encoding="utf-8")
    pictures = sorted(run.glob("*.png"))
    files = {picture.name: shrunk(picture) for picture in pictures}
    tables = set()
    for table in run.glob("*.csv"):
        if OUR_OWN_NUMBERS.fullmatch(table.stem) and table.stat().st_size < MOST_BYTES:
            files[table.name] = table.read_bytes()
            tables.add(table.stem)

    page = [INTRODUCTION.strip()]
    for prefix, title in PAPERS.items():
        page.append(f"## {title}")
        page += section([each for each in pictures if each.name.startswith(prefix)], tables)
    page += ["## How these were computed", findings.strip().rpartition("\n")[2]]

    shutil.rmtree(gallery, ignore_errors=True)
    gallery.mkdir()
    for name, content in files.items():
        (gallery / name).write_bytes(content)
    (root / "figures/README.md").write_text("\n\n".join(page) + "\n", encoding="utf-8")
    (root / "docs/findings.md").write_text(f"{findings}\n{ENDING}", encoding="utf-8")


if __name__ == "__main__":
    main()
