import pytest

from codemend_lsp.errors import Refusal
from codemend_lsp.facts.figures import Layout
from codemend_lsp.script.reader import Reader


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("import matplotlib.pyplot as p", "p"),
        ("import matplotlib.pyplot", "matplotlib.pyplot"),
        ("try:\n    from matplotlib import pyplot\nexcept ImportError:\n    pass", "pyplot"),
        ("from pylab import *", ""),
        ("def f():\n    import matplotlib.pyplot as plt", None),
    ],
)
def test_tells_how_a_module_is_named(read, code, name):
    assert read(code).modules.get("matplotlib.pyplot") == name


@pytest.mark.parametrize(
    "code",
    [
        "\ufeff|x = 1",
        "#!/bin/python\n# coding: latin-1\n|# Sales\nx = 1",
        '"""Doc."""\r\nfrom __future__ import annotations\r\n|x = 1',
    ],
)
def test_the_body_starts_after_what_must_come_first(marked, code):
    script, cursor = marked(code)
    assert script.body_start == cursor


def test_the_leading_imports_end_before_other_code(marked):
    script, cursor = marked("import a\nfrom b import (\n  c,\n)  # why|\nx = 1\nimport d")
    assert script.import_end == cursor


def test_takes_the_files_habits(read):
    assert read('"""Doc."""\r\nif a:\r\n\tf(\'b\')').layout == Layout("\r\n", "'", "\t")


@pytest.mark.parametrize(
    ("code", "comment"),
    [
        ("x = 1\n  # wider|\ny = 2", "# wider"),
        ("f('#fff'|)  # red", "# red"),
        ("f(a,  # first|\n  b)", "# first"),
        ("f('#fff'|)", None),
        ('"""\n# text|\n"""', None),
    ],
)
def test_finds_only_real_comments(marked, code, comment):
    script, cursor = marked(code)
    span = script.comment_at(cursor)
    assert (span and script.text[slice(*span)]) == comment


def test_describes_a_statement_in_a_one_line_block(marked):
    script, cursor = marked("def f():\n  if a: return 1  # |why\nb = 2")
    statement = script.last_statement(cursor)
    assert script.text[slice(*statement.span)] == "return 1"
    assert statement.inline and statement.suite.start == statement.span.start and statement.leaves
    assert [block.kind for block in statement.blocks] == ["def", "if"]


def test_a_name_in_a_comment_or_after_a_dot_is_free(read):
    script = read("# ax\nnp.fig = line")
    assert [script.binds(name) for name in ("ax", "fig", "line")] == [False, False, True]


def test_sees_only_the_variables_in_scope(marked):
    script, cursor = marked("a = [1]\ndef f():\n    b = 2\ndef g():\n    c = np.eye(2)|\n    d = 3")
    assert [(v.name, v.kind) for v in script.variables(cursor)] == [
        ("a", "vector"),
        ("c", "matrix"),
    ]


def test_collects_columns_from_each_use_of_a_table(read):
    code = "t = pd.read_csv(f)\nt.groupby('a')[['b', 'c']].sum()\nsns.histplot(data=t, x='d')"
    assert set(read(code).variables(None)[0].columns) == {"a", "b", "c", "d"}


def test_skips_a_cell_of_another_language(read):
    first = "%%bash\nplt.plot(x) '''\n"
    calls = read(first + "plt.bar(x, y)", [0, len(first)]).calls
    assert [call.function for call in calls] == ["plt.bar"]


@pytest.mark.parametrize(
    "code",
    [
        "x = " + "[" * 600 + "]" * 600,
        "".join(" " * depth + "def f():\n" for depth in range(600)),
        "plt.plot(x);" * 600,
    ],
    ids=["brackets", "blocks", "semicolons"],
)
def test_refuses_code_past_the_limits(read, code):
    with pytest.raises(Refusal, match="more than"):
        read(code).figure_at(None)


def test_an_endless_chain_is_left_alone(read):
    calls = read("ax" + ".twinx()" * 600 + "\nplt.show()").calls
    assert [call.function for call in calls] == ["plt.show"]


def test_names_unpacked_from_one_value_keep_their_order():
    names = ["north", "east", "up", "far", "near", "down"]
    script = Reader().read(f"import numpy as np\n{', '.join(names)} = np.loadtxt('a.txt')")
    assert [variable.name for variable in script.variables(None)] == names
