"""List ImageNet's images, with their synsets, in any usual layout and without reading them."""

import gzip
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from reproduce.datasets.imagenet_truth import read_ground_truth
from reproduce.job import JobError

SYNSET = re.compile(r"n\d{8}")
TRAINING_NAME = re.compile(r"(n\d{8})_.*")
VALIDATION_PREFIX = "ILSVRC2012_val_"
IMAGE_SUFFIXES = {".jpeg", ".jpg", ".png"}
GZIP_MAGIC = b"\x1f\x8b"

Wanted = Callable[[str], bool]
# A path inside the collection, with a way to read it; folders have none.
Entry = tuple[PurePosixPath, Callable[[], bytes] | None]


@dataclass(frozen=True)
class ImageFile:
    name: str
    synset: str
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Listing:
    images: list[ImageFile]
    synsets: set[str]


def list_images(path: Path, part: str, wanted: Wanted, stack: ExitStack) -> Listing:
    """The images of the ``wanted`` synsets in a folder or archive, of ``part`` "val" or "train".

    Each comes once, in the order of file names, which is the same in every layout.
    Archives stay open, so that the images can be read, until ``stack`` closes.
    """
    path = path.resolve()
    if not path.exists():
        raise JobError(f"{path} does not exist")
    inside = (part, f"ILSVRC/Data/CLS-LOC/{part}", f"ILSVRC2012_img_{part}.tar")
    path = next((path / name for name in inside if (path / name).exists()), path)
    listing = Listing([], set())
    unsorted = []
    for name, read in _entries(path, wanted, stack):
        if read is None:
            if SYNSET.fullmatch(name.name):
                listing.synsets.add(name.name)
        elif name.suffix.lower() in IMAGE_SUFFIXES and not name.name.startswith("."):
            _check_part(path, name.stem, part)
            if synset := _synset_in(name):
                listing.images.append(ImageFile(name.stem, synset, read))
            else:
                unsorted.append((name.stem, read))
    if unsorted:
        truth, synsets = read_ground_truth(path)
        if unknown := [stem for stem, _ in unsorted if stem not in truth]:
            raise JobError(f"the ground truth has no label for {unknown[0]} in {path}")
        listing.images.extend(ImageFile(stem, truth[stem], read) for stem, read in unsorted)
        listing.synsets.update(synsets)
    by_name = {(image.name, image.synset): image for image in listing.images}
    images = [image for _, image in sorted(by_name.items()) if wanted(image.synset)]
    if not images:
        raise JobError(f"{path} holds no ImageNet image of the classes that are needed")
    return Listing(images, listing.synsets | {image.synset for image in images})


def _synset_in(name: PurePosixPath) -> str | None:
    if SYNSET.fullmatch(name.parent.name):
        return name.parent.name
    match = TRAINING_NAME.fullmatch(name.stem)
    return match[1] if match else None


def _check_part(path: Path, stem: str, part: str) -> None:
    """Swapped folders would certify a model on the images that trained it."""
    if part == "val" and TRAINING_NAME.fullmatch(stem):
        raise JobError(f"{path} should hold validation images, but {stem} is a training image")
    if part == "train" and stem.startswith(VALIDATION_PREFIX):
        raise JobError(f"{path} should hold training images, but {stem} is a validation image")


def _entries(path: Path, wanted: Wanted, stack: ExitStack) -> Iterator[Entry]:
    try:
        if path.is_dir():
            yield from _folder_entries(path, wanted, stack)
        elif path.suffix.lower() == ".zip":
            archive = stack.enter_context(zipfile.ZipFile(path))
            for info in archive.infolist():
                read = None if info.is_dir() else partial(archive.read, info)
                yield PurePosixPath(info.filename), read
        else:
            yield from _tar_entries(_open_seekable(path, stack), wanted, stack)
    except (tarfile.TarError, zipfile.BadZipFile) as error:
        raise JobError(f"{path} is not a folder or a whole tar, tar.gz or zip: {error}") from None


def _folder_entries(folder: Path, wanted: Wanted, stack: ExitStack) -> Iterator[Entry]:
    for child in folder.iterdir():
        if not SYNSET.fullmatch(child.stem):
            yield PurePosixPath(child.name), child.read_bytes
        elif wanted(child.stem) and child.is_dir():
            yield PurePosixPath(child.name), None
            for file in child.iterdir():
                yield PurePosixPath(child.name, file.name), file.read_bytes
        elif wanted(child.stem) and child.suffix == ".tar":
            yield from _entries(child, wanted, stack)


def _tar_entries(stream: IO[bytes], wanted: Wanted, stack: ExitStack) -> Iterator[Entry]:
    tar = stack.enter_context(tarfile.TarFile.open(fileobj=stream, mode="r:"))
    for member in tar:
        name = PurePosixPath(member.name)
        if member.isdir():
            yield name, None
        elif name.suffix != ".tar":
            yield name, partial(_read_member, tar, member)
        # The publisher's training archive holds one archive for each synset.
        elif wanted(name.stem) and (inner := tar.extractfile(member)):
            yield from _tar_entries(inner, wanted, stack)


def _read_member(tar: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    stream = tar.extractfile(member)
    return stream.read() if stream else b""


def _open_seekable(path: Path, stack: ExitStack) -> IO[bytes]:
    """Unzip once, to a temporary file: every backward seek in a gzip stream starts it again."""
    file = stack.enter_context(path.open("rb"))
    if file.peek(2)[:2] != GZIP_MAGIC:
        return file
    plain = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(gzip.GzipFile(fileobj=file), plain)
    plain.seek(0)
    return plain
