"""`--line` and `--cell` as a cursor, and offsets as lines and cells."""

from codemend_lsp.documents.files import SourceFile
from codemend_lsp.errors import Refusal
from codemend_lsp.syntax.lines import Lines


def cursor(file: SourceFile, line: int | None, cell: int | None) -> int | None:
    """On the first character of the line's code, or at the end of the cell."""
    joined = file.joined
    if line is None and cell is None:
        return None
    if joined.notebook and cell not in file.cell_numbers:
        numbers = ", ".join(map(str, file.cell_numbers))
        raise Refusal(f"Name one of this notebook's Python cells with --cell: {numbers}.")
    if cell and not joined.notebook:
        raise Refusal(f"{file.path} is not a notebook, so --cell does not apply.")
    index = file.cell_numbers.index(cell or 1)
    text = joined.parts[index]
    if line is None:
        return joined.starts[index] + len(text)
    lines = Lines(text)
    if line > (last := lines.position(len(text))[0] + 1):
        raise Refusal(f"There is no line {line}; the last is {last}.")
    start, end = lines.line_span(lines.offset(line - 1, 0))
    return joined.starts[index] + end - len(text[start:end].lstrip())


class Places:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._lines = [Lines(part) for part in file.joined.parts]

    def of(self, offset: int) -> dict[str, int]:
        """Lines and columns count from 1, and columns count characters."""
        index, local = self._file.joined.locate(offset)
        line, column = self._lines[index].position(local, "utf-32")
        cell = {"cell": self._file.cell_numbers[index]} if self._file.joined.notebook else {}
        return cell | {"line": line + 1, "column": column + 1}

    def name(self, offset: int) -> str:
        return ", ".join(f"{key} {n}" for key, n in self.of(offset).items() if key != "column")
