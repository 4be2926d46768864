"""Large input is answered or refused by a real command, under a cap on memory and CPU time."""

import subprocess
import sys

import pytest

from training.soak.sizes import HEAD, SHAPES

resource = pytest.importorskip("resource")

PLOT = HEAD + "plt.plot(y)\n"
WIDER = "set the line width to 4"


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


@pytest.fixture
def capped(tmp_path):
    def run(code, request):
        (tmp_path / "plot.py").write_text(code)
        command = [sys.executable, "-m", "codemend_lsp", "ask", "plot.py", request, "--json"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, preexec_fn=cap)

    return run


REFUSED = {
    "file": (PLOT + "a = 1\n" * 900_000, WIDER, "the limit is 5,000,000"),
    "brackets": (PLOT + "a = " + "[" * 100_000 + "]" * 100_000, WIDER, "brackets more than 100"),
    "blocks": (
        "".join(f"{' ' * depth}if a:\n" for depth in range(1000)) + " " * 1000 + "plt.plot(y)",
        WIDER,
        "blocks more than 100",
    ),
    "semicolons": (HEAD + "plt.plot(y); " * 50_000, WIDER, "more than 200 statements"),
    "request": (PLOT, "thicker " * 10_000, "the limit is 2,000"),
    "wishes": (
        PLOT,
        "".join(f"Draw a horizontal line at {n}. " for n in range(50)),
        "the limit is 20",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_past_a_limit_the_refusal_names_it(capped, name):
    code, request, message = REFUSED[name]
    result = capped(code, request)
    assert message in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("name", SHAPES)
def test_a_large_script_is_answered(capped, name):
    result = capped(SHAPES[name].script(SHAPES[name].large), "add a line at the mean")
    assert result.returncode == 0, result.stderr
    assert "np.nanmean(" in result.stdout


def test_the_longest_request_is_answered(capped):
    result = capped(PLOT, f"{WIDER}. {'thank you so very much ' * 90}"[:2000])
    assert "linewidth=4" in result.stdout
