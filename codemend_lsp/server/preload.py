"""The slowest import, which start-up overlaps with loading the model."""

import sys


def import_protocol_library() -> None:
    """Without OpenSSL, which asyncio loads if it can: 4 MB for a program with no network."""
    with_ssl = "ssl" in sys.modules
    sys.modules.setdefault("ssl", None)  # type: ignore[arg-type]
    import pygls.io_  # noqa: F401

    if not with_ssl:
        del sys.modules["ssl"]
