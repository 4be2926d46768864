"""The checks that a project switches off."""

from pathlib import Path

import rtoml

from codemend_lsp.errors import Refusal


def ignored_in(folder: Path | None) -> list[str]:
    """`ignore` under `[tool.codemend]`, in the nearest pyproject.toml at or above the folder."""
    files = (each / "pyproject.toml" for each in (folder, *folder.parents)) if folder else ()
    path = next((file for file in files if file.is_file()), None)
    if path is None or b"codemend" not in (contents := path.read_bytes()):
        return []
    try:
        names = (
            rtoml.loads(contents.decode("utf-8-sig"))
            .get("tool", {})
            .get("codemend", {})
            .get("ignore", [])
        )
    except (ValueError, AttributeError) as error:
        raise Refusal(f"Cannot read {path}: {error}.") from error
    if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
        raise Refusal(f"In {path}, `ignore` must be a list of the names of checks.")
    return names
