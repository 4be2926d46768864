"""The versions of the libraries that a script runs on."""

from typing import NamedTuple

Version = tuple[int, int]


class Versions(NamedTuple):
    """None for a library that is not installed, or whose version cannot be told."""

    matplotlib: Version | None = None
    pandas: Version | None = None
    seaborn: Version | None = None
    numpy: Version | None = None

    def before(self, library: str, version: Version) -> bool:
        """An unknown version is taken for the newest."""
        installed = getattr(self, library)
        return installed is not None and installed < version

    def absent(self, code: str) -> list[str]:
        """The libraries that the code imports, and that are known not to be installed."""
        imported = (name for name in ("pandas", "seaborn") if f"import {name}" in code)
        return [name for name in imported if self.matplotlib and not getattr(self, name)]

    def warning(self) -> str | None:
        """For a user whose libraries are older than those that edits are tested on."""
        old = [
            (f"{name} {spelt(installed)}", f"{name} {spelt(oldest)}")
            for name, installed, oldest in zip(self._fields, self, OLDEST, strict=True)
            if installed and oldest and installed < oldest
        ]
        if not old:
            return None
        found, needed = (" and ".join(names) for names in zip(*old, strict=True))
        return f"This script's Python has {found}, so edits may not run. Upgrade to {needed}."


UNKNOWN_VERSIONS = Versions()
OLDEST = Versions(matplotlib=(3, 8), pandas=(2, 1), seaborn=(0, 12))


def spelt(version: Version) -> str:
    return "{}.{}".format(*version)
