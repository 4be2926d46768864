"""Finding the plotting code in a script, a notebook, a docstring or a page of documentation."""

from __future__ import annotations

import ast
import json
import re
import textwrap
from collections.abc import Iterator

from training.corpus.sources import File
from training.corpus.store import Example

PLOTTING = re.compile(r"matplotlib|pylab|seaborn|\b(?:plt|sns|ax\w{0,2})\.\w|\.(?:plot|hist)\b")
DOCSTRING = re.compile(r'"""(.*?)"""', re.DOTALL)

_TEST_PATH = re.compile(r"(^|/)(tests?/|test_|conftest)")
_CODE = re.compile(
    r"^[ ]*(?:>>>|\.\.\.)(?: (?P<prompted>.*))?$"
    r"|^(?P<indent>[ ]*)(?:\.\. (?:plot|ipython|code|code-block)::.*|(?![ ]*\.\. ).*::)\n"
    r"(?P<block>(?:[ ]*\n|(?P=indent)[ ]+.*\n)+)",
    re.MULTILINE,
)
_DIRECTIVE_OPTION = re.compile(r"^\s*(:[\w-]+:|@savefig|@suppress).*\n", re.MULTILINE)
# Documentation takes these imports for granted.
_ASSUMED = {"plt": "matplotlib.pyplot", "sns": "seaborn", "pd": "pandas", "np": "numpy"}


def examples_in(file: File) -> Iterator[Example]:
    if not PLOTTING.search(file.text):
        return
    is_test = bool(_TEST_PATH.search(file.path))
    for number, code in enumerate(_snippets(file.path, file.text.replace("\r\n", "\n"), is_test)):
        if PLOTTING.search(code):
            name = f"{file.package}/{file.path}" + (f"#{number}" if number else "")
            yield Example(name, file.package, is_test, code)


def _snippets(path: str, text: str, is_test: bool) -> list[str]:
    if path.endswith(".ipynb"):
        return [_notebook_code(text)]
    if path.endswith(".rst"):
        return [_documented_code(text)]
    if is_test:
        return _tests(text)
    return [text, *map(_documented_code, DOCSTRING.findall(text))]


def _notebook_code(text: str) -> str:
    try:
        cells = json.loads(text)["cells"]
    except (ValueError, KeyError):
        return ""
    return "".join(f"# %%\n{''.join(c['source'])}\n" for c in cells if c["cell_type"] == "code")


def _documented_code(text: str) -> str:
    code = "".join(_code_pieces(text + "\n"))
    imports = (
        f"import {module} as {name}\n"
        for name, module in _ASSUMED.items()
        if re.search(rf"\b{name}\.", code) and f" as {name}" not in code
    )
    return "".join(imports) + code


def _code_pieces(text: str) -> Iterator[str]:
    for match in _CODE.finditer(text):
        if match["block"] is None:
            yield f"{match['prompted'] or ''}\n"
        elif ">>>" in match["block"]:
            yield from _code_pieces(match["block"])
        else:
            block = textwrap.dedent(_DIRECTIVE_OPTION.sub("", match["block"])).lstrip("\n")
            if _parse(block):
                yield block


def _tests(text: str) -> list[str]:
    """Each test alone under the file's imports, since one's figure is not the next one's."""
    module = _parse(text)
    if module is None:
        return [text]
    lines = text.split("\n")

    def source(node: ast.stmt) -> str:
        return textwrap.dedent("\n".join(lines[node.lineno - 1 : node.end_lineno])) + "\n"

    imports = "".join(source(n) for n in module.body if isinstance(n, ast.Import | ast.ImportFrom))
    nodes = (
        n for top in module.body for n in (top.body if isinstance(top, ast.ClassDef) else [top])
    )
    tests = (source(node) for node in nodes if isinstance(node, ast.FunctionDef))
    return [imports + test for test in tests if PLOTTING.search(test)]


def _parse(code: str) -> ast.Module | None:
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError):
        return None
