"""Writes the catalogue: `python -m training.catalog`."""

from codemend_lsp.catalog.library import API_FILE, Catalog
from training.catalog.generate import dumps, introspect

api = introspect()
API_FILE.write_text(dumps(api), "utf-8")
print(f"{API_FILE.name}: {len(Catalog(api).elements())} elements")
