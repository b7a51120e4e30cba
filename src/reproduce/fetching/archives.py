"""Take named files out of a tar or zip archive, and nothing else."""

import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

import pooch

from reproduce.job import JobError


def extract(archive: Path, members: Sequence[str], folder: Path) -> None:
    """Write each of ``members`` into ``folder`` under its base name."""
    check_archive(archive, archive.name, members)
    processor = pooch.Unzip if archive.suffix == ".zip" else pooch.Untar
    with tempfile.TemporaryDirectory(dir=folder.absolute()) as scratch, _damage_named(archive.name):
        processor(list(members), scratch)(str(archive), "download", None)
        for member in members:
            Path(scratch, member).rename(folder / Path(member).name)


def check_archive(path: Path, name: str, members: Sequence[str]) -> None:
    """Refuse an archive that lacks a member or points outside: pooch would follow it there."""
    with _damage_named(name):
        if name.endswith(".zip"):
            with zipfile.ZipFile(path) as zipped:
                files = entries = zipped.namelist()
        else:
            with tarfile.open(path) as tar:
                files = [entry.name for entry in tar if entry.isfile()]
                entries = [text for entry in tar for text in (entry.name, entry.linkname)]
    for entry in entries:
        # Windows rules are the stricter: they know drives, and both kinds of slash.
        if PureWindowsPath(entry).anchor or ".." in PureWindowsPath(entry).parts:
            raise JobError(f"{name} is refused: its entry {entry!r} points outside its folder")
    if missing := set(members) - {Path(file).as_posix() for file in files}:
        raise JobError(f"{name} lacks {', '.join(sorted(missing))}")


@contextmanager
def _damage_named(name: str) -> Iterator[None]:
    try:
        yield
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        reason = str(error).splitlines()[0].rstrip(":")
        raise JobError(f"{name} is damaged or not an archive: {reason}") from None
