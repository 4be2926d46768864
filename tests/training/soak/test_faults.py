import pytest

from codemend_lsp.rewriting.change import Change
from training.soak.faults import Source


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        ("f(a=1)", "f(a=1, a=2)", "does not compile"),
        ("f(1,  # why\n2)", "f(1, 2)", "lost comment"),
        ("ax = 1", "ax.grid()\nax = 1", "unbound name"),
        ("def f(ax): ax.plot()", "def f(ax): ax.plot()\nax.grid()", "unbound name"),
        ("[ax for ax in all]", "[ax for ax in all]\nax.grid()", "unbound name"),
        ("a = 1\ndef f(): print(a)", "a = 1\ndef f(): print(a); a = 2", "unbound name"),
        ("x = 1", "x = np.mean(1)", "unbound name"),
        ("ax.plot()", "ax.plot()\nax.grid()", None),
        ("from pylab import *", "from pylab import *\ngrid()", None),
        ("def f(): pass\nax = 1", "def f(): ax.grid()\nax = 1", None),
        ("f(", "f(a", None),
    ],
)
def test_names_the_fault_of_an_edit(before, after, kind):
    fault = Source(before).fault_of([Change(0, len(before), after)])
    assert (fault and fault.kind) == kind
