"""CodeMend: plain-English requests become edits of Python plots."""
