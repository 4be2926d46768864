import subprocess
import sys
import time
import venv
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from codemend_lsp.preview.previewer import Previewer
from codemend_lsp.preview.results import Failure, Limits


def test_the_script_runs_as_if_by_hand(says, tmp_path):
    (tmp_path / "helper.py").write_text("NAME = 'sibling'")
    script = str(tmp_path / "plot.py")
    seen = says("import os, sys, helper", "__name__, __file__, sys.argv, os.getcwd(), helper.NAME")
    assert seen == str(("__main__", script, [script], str(tmp_path), "sibling"))


def test_layout_of_the_file_does_not_matter(previewer):
    text = "\ufeff# coding: latin-1\r\nx = 'é\u2028'; y = [\r\n1]; z = 2\r\n"
    text += "\f\r\nraise Exception(x, z)"
    assert previewer.render(text, None).failure == Failure("Exception: ('é\\u2028', 2)", 5)


def test_a_project_file_named_like_a_standard_module(draw, says, tmp_path, monkeypatch):
    for name in ("typing", "json", "socket", "tempfile", "csv"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the project file ran')")
    (tmp_path / "random.py").write_text("MINE = True")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Previewer(root=tmp_path) as previewer:
        assert draw("import importlib.metadata\nplt.plot([1])", using=previewer).failure is None
        assert says("import random", "random.MINE", using=previewer) == "True"


@pytest.fixture(scope="module")
def strict():
    with Previewer(limits=Limits(memory_mb=1024, output_mb=1, figures=2)) as previewer:
        yield previewer


@pytest.mark.parametrize(
    ("code", "message", "line"),
    [
        ("def f():\n    plt.plot(colr=1 / 0)\nf()", "ZeroDivisionError: division by zero", 3),
        ("import absent", "No module named 'absent' (the Python is ", 2),
        ("x = 1\nx = (", "SyntaxError: '(' was never closed", 3),
        ("plt.plot([1])\nplt.savefig('a.png', colour=1)", "TypeError", 3),
        ("try:\n    input()\nexcept BaseException: pass", "waits for input", 3),
        ("import sys\nsys.stdin.read()", "waits for input", 3),
        ("import sys\nsys.exit(3)", "exit(3)", 3),
        ("import os\nos._exit(0)", "exit(0)", 3),
        ("import os\nos.abort()", "crashed", 3),
        ("x = []\nwhile True: x.append(bytes(10**8))", "1024 MB of memory", 3),
        ("while True:\n    print('x' * 999)", "1 MB of output", 3),
        ("while True:\n    plt.plot([1]); plt.show()", "2 figures", 3),
    ],
)
def test_a_fault_is_reported_and_the_next_request_works(draw, strict, code, message, line):
    failure = draw(code, using=strict).failure
    assert message in failure.message
    assert failure.line == line
    assert draw("plt.plot([1])", using=strict).pictures


def test_exiting_with_success_is_no_fault(draw, sizes):
    assert sizes(draw("import sys\nplt.plot([1])\nsys.exit(0)")) == [(640, 480)]
    assert sizes(draw("import sys\ndef main(): plt.plot([1])\nsys.exit(main())")) == [(640, 480)]


@pytest.mark.parametrize("forks", [True, False])
@pytest.mark.parametrize("loop", ["while True: pass", "sum(range(10**15))"])
def test_an_endless_loop_meets_the_time_limit(draw, loop, forks):
    with Previewer(limits=Limits(seconds=0.5), forks=forks) as previewer:
        failure = draw(f"x = 1\n{loop}", using=previewer).failure
        assert failure == Failure("The script ran past the time limit of 0.5 seconds.", 3)
        assert draw("x = 1", using=previewer).failure is None


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


# A file in the run's own temporary folder is the one sign of life that it can give.
SIGN = "import tempfile; open(tempfile.gettempdir() + '/running', 'w').close()"


@pytest.fixture
def running(tmp_path_factory, monkeypatch):
    """Waits until a worker that was started after this fixture has run SIGN."""
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(scratch))
    yield lambda: wait_until(lambda: any(scratch.glob("*/*/*/running")))
    wait_until(lambda: not any(scratch.iterdir()))


def test_a_newer_render_supersedes_and_cancel_ends_all(draw, running):
    with Previewer() as previewer, ThreadPoolExecutor() as pool:
        older = pool.submit(draw, f"{SIGN}\nwhile True: pass", using=previewer)
        running()
        assert draw("plt.plot([1])", using=previewer).pictures
        assert older.result().cancelled
        stuck = pool.submit(draw, "while True: pass", using=previewer, supersede=False)
        wait_until(lambda: previewer.cancel() or stuck.done())
        assert stuck.result().cancelled


def test_a_superseded_render_hands_its_loading_on(says, draw, running):
    load = f"import time\nstarted = time.time()\n{SIGN}; time.sleep(1)"
    with Previewer() as previewer, ThreadPoolExecutor() as pool:
        pool.submit(draw, load + "\nplt.plot([1])", using=previewer)
        running()
        superseded_at = time.time()
        assert float(says(load, "started", using=previewer)) < superseded_at


@pytest.mark.parametrize("forks", [True, False])
def test_no_process_outlives_a_killed_server(running, forks):
    script = f"import matplotlib.pyplot as plt\nplt.plot([1])\n{SIGN}; sum(range(10**15))"
    code = "from codemend_lsp.preview.previewer import Previewer\n"
    server = subprocess.Popen(
        [sys.executable, "-c", f"{code}Previewer(forks={forks}).render({script!r}, None)"]
    )
    running()
    workers = psutil.Process(server.pid).children(recursive=True)
    server.kill()
    server.wait()

    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert len(workers) >= 3
    wait_until(lambda: all(map(is_gone, workers)))


def test_the_caller_does_not_import_matplotlib():
    code = "import sys, codemend_lsp.preview.previewer, codemend_lsp.preview.comparison\n"
    code += "assert not {'matplotlib', 'PIL', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("CONDA_PREFIX", raising=False)
    for name in (".venv", "active"):
        venv.create(tmp_path / name, symlinks=True)
    return tmp_path


def test_an_unusable_interpreter_gets_advice(project, draw):
    with Previewer(root=project) as bare, Previewer("nowhere/python", project) as missing:
        assert "-m pip install matplotlib" in draw("x = 1", using=bare).failure.message
        assert "There is no Python at" in draw("x = 1", using=missing).failure.message
