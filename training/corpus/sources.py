"""The files to mine: those of pinned source distributions, or of a folder."""

from __future__ import annotations

import hashlib
import os
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import rtoml

from codemend_lsp.errors import Refusal

SUFFIXES = (".py", ".ipynb", ".rst")


class Pin(NamedTuple):
    name: str
    version: str
    licence: str
    sha256: str


class File(NamedTuple):
    package: str
    path: str
    text: str


def pins() -> list[Pin]:
    listed = rtoml.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))
    return [Pin(name, **entry) for name, entry in listed.items()]


def fetch(pin: Pin, folder: Path) -> Path:
    """The pinned archive, downloaded unless the folder has it, and always checked."""
    archive = folder / f"{pin.name}-{pin.version}.tar.gz"
    if not archive.exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive.write_bytes(_download(pin))
    if hashlib.sha256(archive.read_bytes()).hexdigest() != pin.sha256:
        raise Refusal(f"{archive} does not have the pinned hash. Delete it and try again.")
    return archive


def _download(pin: Pin) -> bytes:
    from unearth import PackageFinder  # only in the `train` extra

    finder = PackageFinder(
        index_urls=os.environ.get("PIP_INDEX_URL", "").split(),
        no_binary=[":all:"],
        ignore_compatibility=True,  # nothing is installed, so any Python version will do
    )
    package = finder.find_best_match(f"{pin.name}=={pin.version}").best
    if package is None:
        raise Refusal(f"The package index has no source distribution of {pin.name} {pin.version}.")
    with finder.session.get_stream(package.link.normalized) as response:
        response.raise_for_status()
        return b"".join(response.iter_bytes())


def archive_files(package: str, archive: Path) -> Iterator[File]:
    """Read in memory: nothing is unpacked."""
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.isfile() and member.name.endswith(SUFFIXES):
                content = tar.extractfile(member)
                assert content is not None
                path = member.name.partition("/")[2]
                yield File(package, path, content.read().decode("utf-8-sig", "replace"))


def folder_files(folder: Path) -> Iterator[File]:
    """Leaves out hidden folders and installed packages."""
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        skipped = any(part.startswith(".") or part == "site-packages" for part in relative.parts)
        if path.suffix in SUFFIXES and path.is_file() and not skipped:
            yield File("own", relative.as_posix(), path.read_text("utf-8-sig", "replace"))
