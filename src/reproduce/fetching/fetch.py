"""Fill one source's raw folder from the user's own path, the mirror or the publisher."""

import os
import shutil
from pathlib import Path

import pooch

from reproduce.fetching.archives import extract
from reproduce.fetching.download import download
from reproduce.fetching.sources import DOWNLOADS, Source, read_sources
from reproduce.files import atomic
from reproduce.job import JobError, run


def main(*, table: Path | None, source: str, output: Path, given: Path | None = None) -> None:
    """Fetch ``source`` of ``table``; $SHIFTCERT_DATA_MIRROR is searched before any download."""
    entry = read_sources(table)[source]
    variable = os.environ.get("SHIFTCERT_DATA_MIRROR")
    mirror = Path(variable) if variable else None
    with atomic(output) as folder:
        folder.mkdir()
        if entry.setting:
            _link_images(entry, given, mirror, folder)
        elif copy := entry.mirrored_copy(mirror):
            for path in copy:
                _verify(path, entry.checksums.get(path.name) or _listed_checksum(path, mirror))
                shutil.copyfile(path, folder / path.name)
        else:
            _gather_publishers_files(entry, mirror, output.parent / DOWNLOADS, folder)


def _link_images(source: Source, given: Path | None, mirror: Path | None, folder: Path) -> None:
    """Link rather than copy: ImageNet's archives hold 6 and 138 GB."""
    path = given or next(iter(source.mirrored_copy(mirror)), None)
    if path is None:
        raise JobError(f"{source.title} cannot be downloaded: set imagenet.{source.setting}")
    if not path.exists():
        raise JobError(f"imagenet.{source.setting}: {path} does not exist")
    _verify(path, _listed_checksum(path, mirror))
    (folder / "images").symlink_to(path.absolute())


def _gather_publishers_files(
    source: Source, mirror: Path | None, cache: Path, folder: Path
) -> None:
    for name, checksum in source.files.items():
        if path := source.mirrored_file(name, mirror):
            _verify(path, checksum or _listed_checksum(path, mirror))
        else:
            target = cache / source.folder / name
            try:
                path = download(source.urls(name), target, checksum, source.members)
            except JobError as error:
                raise JobError(
                    f"{error}.\nRun again to retry, or leave its data set out with `skip`, or get "
                    f"the file from {source.page} and save it as {target}."
                ) from None
        if source.members:
            extract(path, source.members, folder)
        else:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)


def _listed_checksum(path: Path, mirror: Path | None) -> str | None:
    """What the mirror's own SHA256SUMS, if it has one, says of ``path``."""
    if mirror is None or not (mirror / "SHA256SUMS").is_file():
        return None
    for line in (mirror / "SHA256SUMS").read_text().splitlines():
        digest, _, name = line.partition(" ")
        if mirror / name.lstrip(" *") == path:
            return f"sha256:{digest}"
    return None


def _verify(path: Path, checksum: str | None) -> None:
    if checksum:
        algorithm, _, expected = checksum.partition(":")
        found = pooch.file_hash(str(path), algorithm)
        if found != expected.lower():
            raise JobError(f"{path} is damaged: its checksum is {found}, and should be {expected}")
    print(f"Using {path} ({'checksum verified' if checksum else 'no checksum known'})")


if __name__ == "__main__":
    run(main)
