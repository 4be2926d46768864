"""A trained model's files: where they are, and loading them only if they are whole."""

from __future__ import annotations

import json
import os
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from codemend_lsp.errors import Refusal

FORMAT = 4
MANIFEST = "vocabulary.json"
SAMPLES = "samples.json"  # what the network gave before it was exported, for the tests
ENCODER, WORDS, SCORER, TOKENIZER, VECTORS = FILES = (
    "encoder.onnx",
    "words.bin",
    "scorer.onnx",
    "tokenizer.json",
    "vectors.npy",
)


def shipped_folder() -> Path:
    """Inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / "model" if (package / "model").is_dir() else package.parent / "model"


def checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 16):
            total = zlib.crc32(chunk, total)
    return total


def read_manifest(folder: Path) -> dict[str, Any]:
    name = MANIFEST
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes(), parse_int=cache(int))
        if manifest["format"] != FORMAT:
            raise ValueError(f"its format is {manifest['format']}, not {FORMAT}")
        for name in FILES:
            if checksum(folder / name) != manifest["checksums"][name]:
                raise ValueError("it is not the file that training wrote")
    except (OSError, ValueError, KeyError, TypeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Refusal(
            f"The model in {folder} is missing or damaged ({name}: {cause}). "
            "Reinstall CodeMend, or train it again with `make model`."
        ) from error
    return manifest


def session(path: Path, threads: int = 1) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # else the import itself reports to Microsoft
    try:
        import onnxruntime
    except ImportError as error:
        raise Refusal(f"onnxruntime cannot be imported ({error}). Reinstall it.") from error

    onnxruntime.disable_telemetry_events()  # Windows's own tracing ignores the variable
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.add_session_config_entry("session.force_spinning_stop", "1")  # idle between runs
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # done
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
