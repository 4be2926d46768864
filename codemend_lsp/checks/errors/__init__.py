"""Repairs that follow from the error or warning which a run gave.

Reading must leave open whatever comes from a file or another module. A message tells what it was.
"""

from codemend_lsp.checks.errors import arguments, language, libraries
from codemend_lsp.checks.errors.remedy import remedies

__all__ = ["arguments", "language", "libraries", "remedies"]
