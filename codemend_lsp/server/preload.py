"""The slowest import, which start-up overlaps with loading the model."""

import linecache
import sys
from importlib import import_module
from importlib.util import find_spec


def import_protocol_library() -> None:
    """Without OpenSSL, which asyncio and hashlib load if they can: 4 MB that nothing needs."""
    _import_without("ssl", "pygls.io_")
    if find_spec("_sha2") or find_spec("_sha256"):  # Python's own hashes, which a build may omit
        _import_without("_hashlib", "hashlib")
    linecache.clearcache()  # attrs keeps the source of every protocol class


def _import_without(optional: str, module: str) -> None:
    was_loaded = optional in sys.modules
    sys.modules.setdefault(optional, None)  # type: ignore[arg-type]
    import_module(module)
    if not was_loaded:
        del sys.modules[optional]
