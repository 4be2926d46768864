import json
import os

import pytest

from codemend_lsp.documents.files import SourceFile
from codemend_lsp.errors import Refusal
from codemend_lsp.rewriting.change import Change


def replace(path, old, new):
    file = SourceFile(path)
    start = file.joined.text.index(old)
    file.save([Change(start, start + len(old), new)])


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "plot.py"
    path.write_text("lw = 1\n")
    return path


@pytest.mark.parametrize(
    "contents",
    [
        b"\xef\xbb\xbflw = 1\n",
        b"# coding: latin-1\nname = 'caf\xe9'\nlw = 1\n",
        b"a = 0\r\nb = 0\rlw = 1",
    ],
)
def test_every_other_byte_stays(script, contents):
    script.write_bytes(contents)
    replace(script, "lw = 1", "lw = 2")
    assert script.read_bytes() == contents.replace(b"lw = 1", b"lw = 2")
    assert list(script.parent.iterdir()) == [script]


def test_keeps_permissions_and_marks_the_file_as_changed(script):
    script.chmod(0o751)
    os.utime(script, (0, 0))
    replace(script, "1", "2")
    assert script.stat().st_mode & 0o777 == 0o751
    assert script.stat().st_mtime > 0


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_writes_through_a_link(script, link):
    other = script.with_name("other.py")
    getattr(other, link)(script)
    replace(other, "1", "2")
    assert script.read_text() == "lw = 2\n"
    assert other.samefile(script)
    assert len(list(script.parent.iterdir())) == 2


def test_refuses_if_the_file_changed_meanwhile(script):
    file = SourceFile(script)
    script.write_text("lw = 7\n")
    with pytest.raises(Refusal, match="changed after it was read"):
        file.save([Change(5, 6, "2")])
    assert script.read_text() == "lw = 7\n"
    assert list(script.parent.iterdir()) == [script]


def test_refuses_text_that_the_encoding_lacks(script):
    script.write_text("# coding: ascii\nlw = 1\n")
    with pytest.raises(Refusal, match="has no 'é'"):
        replace(script, "1", "'é'")
    assert script.read_text() == "# coding: ascii\nlw = 1\n"


def test_refuses_a_read_only_file(script):
    script.chmod(0o444)
    with pytest.raises(Refusal, match="read-only"):
        replace(script, "1", "2")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_refuses_what_python_could_not_run(script, encoding):
    script.write_bytes("x = 1\ny = 2\nname = 'café'\n".encode(encoding))
    with pytest.raises(Refusal, match="Save it as UTF-8"):
        SourceFile(script)


def notebook(source):
    return {
        "metadata": {"cells": "not these", "kernelspec": {"language": "python"}},
        "cells": [
            {"cell_type": "markdown", "source": ["lw = 1 é"]},
            {"cell_type": "code", "outputs": [{"source": "lw = 1"}], "source": source},
        ],
    }


@pytest.mark.parametrize("layout", [{}, {"indent": 1, "ensure_ascii": False}, {"indent": "\t"}])
@pytest.mark.parametrize(
    ("old", "new"),
    [(["x\n", "lw = 1"], ["x\n", "lw = 2\n", "é"]), ("x\nlw = 1", "x\nlw = 2\né")],
)
def test_only_a_notebooks_source_is_rewritten(tmp_path, layout, old, new):
    def saved(source):
        return json.dumps(notebook(source), **layout).replace("\n", "\r\n").encode()

    path = tmp_path / "plot.ipynb"
    path.write_bytes(saved(old))
    replace(path, "1", "2\né")
    assert path.read_bytes() == saved(new)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "not a notebook"),
        ('{"cells": []}', "no Python cell"),
        ('{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}', "written in R"),
    ],
)
def test_says_what_is_wrong_with_a_notebook(tmp_path, text, cause):
    path = tmp_path / "plot.ipynb"
    path.write_text(text)
    with pytest.raises(Refusal, match=cause):
        SourceFile(path)


def test_a_letter_that_its_encoding_spells_in_two_ways_keeps_its_bytes(script):
    contents = b"# coding: cp932\na = '\xfa\x5c\x87\x90'; lw = 1; b = '\xfa\x5c'\n"
    assert contents.decode("cp932").encode("cp932") != contents
    script.write_bytes(contents)
    replace(script, "lw = 1", "t = '字'")
    assert script.read_bytes() == contents.replace(b"lw = 1", "t = '字'".encode("cp932"))


@pytest.mark.parametrize("source", [[], ["x = '\\u00e9'"]])
@pytest.mark.parametrize("indent", [1, 2])
def test_a_notebook_is_written_as_jupyter_writes_it(tmp_path, source, indent):
    def written(lines):
        cells = [{"cell_type": "code", "source": lines}]
        return json.dumps({"cells": cells}, indent=indent, ensure_ascii=False).encode()

    (path := tmp_path / "book.ipynb").write_bytes(written(source))
    replace(path, "".join(source), "a = 'é'\nb = 1")
    assert path.read_bytes() == written(["a = 'é'\n", "b = 1"])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("data.csv", "a,b\n1,2\n", "data.csv is not a Python file"),
        ("plot.R", "plot(x)\n", "plot.R is not a Python file"),
        ("notes.md", "```python\nimport pandas\n```\n", "notes.md is not a Python file"),
        ("Makefile", "all:\n", "Makefile is not a Python file"),
        ("report.qmd", "```{r}\nplot(x)\n```\n", "no {python} chunk"),
        ("a.ipynb", '{"cells": [], "metadata": {"language_info": {"name": "julia"}}}', "julia"),
        ("b.ipynb", '{"cells": [], "metadata": {"kernelspec": {"name": "julia-1.9"}}}', "Julia"),
    ],
)
def test_a_file_that_is_not_python_is_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(Refusal, match=cause):
        SourceFile(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text"), [("draw.cgi", "#!/usr/bin/env python3\n"), ("draw", "import pandas\n")]
)
def test_a_script_may_say_what_it_is_in_its_text(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert SourceFile(tmp_path / name).joined.text == text
