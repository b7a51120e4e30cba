"""The labels of ImageNet's validation images, for folders that are not sorted by class."""

import csv
import io
import tarfile
from pathlib import Path

from scipy.io import loadmat

from reproduce.job import JobError

DEVKIT = "ILSVRC2012_devkit_t12"
DEVKIT_FILES = ("data/meta.mat", "data/ILSVRC2012_validation_ground_truth.txt")
KAGGLE_SOLUTION = "LOC_val_solution.csv"
# Kaggle keeps its images in ILSVRC/Data/CLS-LOC/val, and their labels at the top.
LEVELS_ABOVE = 4


def read_ground_truth(images: Path) -> tuple[dict[str, str], set[str]]:
    """Each image's synset by file stem, and all synsets, from files in or above ``images``."""
    for folder in (images, *images.parents[:LEVELS_ABOVE]):
        if (devkit := folder / DEVKIT).is_dir():
            return _parse_devkit(*((devkit / name).read_bytes() for name in DEVKIT_FILES))
        if (archive := folder / f"{DEVKIT}.tar.gz").is_file():
            return _parse_devkit(*(_read_member(archive, name) for name in DEVKIT_FILES))
        if (solution := folder / KAGGLE_SOLUTION).is_file():
            return _read_kaggle_solution(solution)
    raise JobError(
        f"the images in {images} are not in a folder for each synset, so their labels are needed: "
        f"put {DEVKIT}.tar.gz or {KAGGLE_SOLUTION} beside them"
    )


def _read_member(archive: Path, name: str) -> bytes:
    with tarfile.open(archive) as tar:
        if member := tar.extractfile(f"{DEVKIT}/{name}"):
            return member.read()
    raise JobError(f"{name} in {archive} is not a file")


def _parse_devkit(meta: bytes, ground_truth: bytes) -> tuple[dict[str, str], set[str]]:
    """Line i holds image i's ILSVRC id. That id is not the class index; meta.mat gives its synset.

    The fields of a synset begin: id, WordNet id, words, gloss, number of children.
    """
    records = loadmat(io.BytesIO(meta), squeeze_me=True)["synsets"]
    leaves = {int(record[0]): str(record[1]) for record in records if record[4] == 0}
    try:
        synsets = [leaves[int(line)] for line in ground_truth.split()]
    except (KeyError, ValueError) as error:
        raise JobError(f"the devkit's ground truth names an unknown class: {error}") from None
    truth = {f"ILSVRC2012_val_{number:08}": synset for number, synset in enumerate(synsets, 1)}
    return truth, set(leaves.values())


def _read_kaggle_solution(path: Path) -> tuple[dict[str, str], set[str]]:
    with path.open(newline="") as file:
        try:
            rows = csv.DictReader(file, restval="")
            truth = {row["ImageId"]: row["PredictionString"].split()[0] for row in rows}
        except (KeyError, IndexError):
            raise JobError(f"{path} needs an ImageId and a PredictionString in each row") from None
    return truth, set(truth.values())
