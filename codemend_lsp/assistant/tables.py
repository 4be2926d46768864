"""Tables that exist in a running kernel."""

from typing import Any

from codemend_lsp.assistant.source import Source
from codemend_lsp.preview.worker.frames import samples
from codemend_lsp.tables.live import tables_of


def show_tables(source: Source, namespace: dict[str, Any]) -> None:
    """Lets requests on `source` know the DataFrames of the namespace that it runs in."""
    source.live = tables_of(samples(namespace))
