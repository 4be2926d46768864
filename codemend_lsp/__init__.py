"""CodeMend: plain-English requests become edits of Python plots."""


def load_ipython_extension(shell: object) -> None:
    """What `%load_ext codemend_lsp` calls."""
    from codemend_lsp.magic import register

    register(shell)
