"""ImageNet-1k's validation set, or a few groups of its classes, as undecoded images."""

import io
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import TypedDict

import numpy as np
from PIL import Image, UnidentifiedImageError

from reproduce.datasets.examples import ROWS_PER_GROUP, Examples
from reproduce.datasets.imagenet_files import ImageFile, Listing, list_images
from reproduce.datasets.request import Request
from reproduce.job import JobError, progress

CLASS_COUNT = 1000


class Group(TypedDict):
    """A class made of the synsets from ``first`` to ``last``, both included."""

    name: str
    first: str
    last: str


def read(
    request: Request,
    groups: Sequence[Group] = (),
    hold_out: bool = False,
    fewest_training_images: int = 1,
) -> Iterator[Examples]:
    """Yield the split in batches, so that it is never in memory whole.

    The first source holds validation images and the last training images. With ``hold_out``, the
    validation images are divided between the splits.
    A synset with under ``fewest_training_images`` shows that the source is only a part.
    """

    def wanted(synset: str) -> bool:
        return not groups or _group_of(synset, groups) is not None

    with ExitStack() as stack:
        if request.training and not hold_out:
            listing = list_images(request.folders[-1] / "images", "train", wanted, stack)
            _check_whole(listing, fewest_training_images)
            rows = request.shuffle(len(listing.images))
        else:
            listing = list_images(request.folders[0] / "images", "val", wanted, stack)
            choose = request.hold_out if hold_out else request.sample
            rows = choose(len(listing.images))
        classes, codes = _group_codes(listing, groups) if groups else _synset_codes(listing)
        for start in progress(range(0, len(rows), ROWS_PER_GROUP), "Reading ImageNet"):
            batch = [listing.images[row] for row in rows[start : start + ROWS_PER_GROUP]]
            labels = np.array([codes[image.synset] for image in batch], np.int64)
            yield Examples("encoded", [_checked_bytes(image) for image in batch], labels, classes)


def _check_whole(listing: Listing, fewest: int) -> None:
    synset, count = Counter(image.synset for image in listing.images).most_common()[-1]
    if count < fewest:
        raise JobError(f"{synset} has {count:,} training images, but at least {fewest:,} in full")


def _synset_codes(listing: Listing) -> tuple[tuple[str, ...], Mapping[str, int]]:
    """Published models number the classes by sorted synset, so a missing one shifts the rest."""
    synsets = tuple(sorted(listing.synsets))
    if len(synsets) != CLASS_COUNT:
        raise JobError(
            f"found {len(synsets):,} synsets, not {CLASS_COUNT:,}, so their class numbers are "
            "unknown; keep a folder for every synset, even an empty one"
        )
    return synsets, {synset: code for code, synset in enumerate(synsets)}


def _group_codes(
    listing: Listing, groups: Sequence[Group]
) -> tuple[tuple[str, ...], Mapping[str, int]]:
    present = {image.synset for image in listing.images}
    codes = {synset: code for synset in present if (code := _group_of(synset, groups)) is not None}
    for code, group in enumerate(groups):
        if code not in codes.values():
            raise JobError(f"found no image of the class {group['name']} ({group['first']})")
    return tuple(group["name"] for group in groups), codes


def _group_of(synset: str, groups: Sequence[Group]) -> int | None:
    inside = (group["first"] <= synset <= group["last"] for group in groups)
    return next((code for code, found in enumerate(inside) if found), None)


def _checked_bytes(image: ImageFile) -> bytes:
    """Read the header now, while a bad file can still be named."""
    content = image.read()
    try:
        Image.open(io.BytesIO(content))
    except UnidentifiedImageError:
        raise JobError(f"{image.name} of {image.synset} is not an image") from None
    return content
