"""Writes the catalogue: `python -m training.catalog`."""

from codemend_lsp.catalog.library import API_FILE, Catalog
from codemend_lsp.checks.surface import MEMBERS_FILE
from training.catalog.generate import dumps, introspect
from training.catalog.members import members
from training.catalog.usage import usage
from training.corpus import store

api = introspect()
if (store.FOLDER / store.FIGURES).exists():
    api |= usage(api, store.figures())
else:
    print("No corpus, so no counts or mined values. `python -m training.corpus` builds one.")
store.write_lines(API_FILE, dumps(api).splitlines())
store.write_lines(MEMBERS_FILE, dumps(members()).splitlines())
print(f"{API_FILE.name}: {len(Catalog(api).elements()):,} elements")
