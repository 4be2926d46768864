"""ctypes stands in for any library that opens files without Python."""

import ctypes

import pytest

from codemend_lsp.preview.previewer import Previewer

NATIVE = """import ctypes, os
libc = ctypes.CDLL(None)
def read(path): return os.read(libc.open(path.encode(), 0), 99)
"""


@pytest.fixture(autouse=True)
def _data(witnessed, tmp_path):
    (tmp_path / "old.txt").write_text("old")
    yield
    assert {path.name for path in tmp_path.iterdir()} == {"old.txt"}
    assert (tmp_path / "old.txt").read_text() == "old"


@pytest.mark.parametrize(
    "call", ["unlink(b'old.txt')", "open(b'new', os.O_CREAT, 0o666)", "rename(b'old.txt', b'new')"]
)
def test_a_write_is_denied_and_reported_with_its_line(draw, call):
    rendering = draw(f"{NATIVE}for _ in [1]:\n    libc.{call}\nplt.plot([1])")
    assert rendering.pictures
    assert "does not let native code change" in rendering.problem.message
    assert rendering.problem.line == 6


def test_landlock_denies_what_the_witness_does_not_see(says):
    if ctypes.CDLL(None).syscall(444, None, None, 1) < 2:
        pytest.skip("needs Landlock")
    assert says(NATIVE, "libc.symlink(b'old.txt', b'link')") == "-1"


def test_a_call_that_would_change_nothing_is_not_reported(draw):
    assert draw(NATIVE + "libc.mkdir(b'.', 0o777); libc.unlink(b'absent')").problem is None


@pytest.mark.parametrize(
    ("change", "look"),
    [
        ("open('old.txt', 'w').close()", "read('old.txt')"),
        ("os.remove('old.txt')", "read('old.txt')"),
        ("open('new.txt', 'w').close()", "libc.opendir(b'.')"),
        ("open('new.txt', 'w').close()", "raise Exception('No such file: new.txt')"),
    ],
)
def test_data_that_the_script_has_replaced_is_never_drawn(draw, change, look):
    rendering = draw(f"{NATIVE}{change}\n{look}\nplt.plot([1])")
    assert "only a copy" in rendering.failure.message
    assert (rendering.failure.line, rendering.pictures) == (6, ())


def test_reading_before_the_change_is_no_fault(draw):
    code = "if 1:\n    read('old.txt'); open('old.txt', 'a').close(); os.listdir()\n"
    assert draw(NATIVE + code + "    open('old.txt').read()").problem is None


def test_a_change_to_what_it_read_anywhere_is_noticed(says, tmp_path_factory):
    far = tmp_path_factory.mktemp("far")
    for content in ("1", "2"):
        (far / "part-0").write_text(content)
        assert says(NATIVE + f"value = int(read(f'{far}/part-{{0}}'))", "value") == content


def test_unseen_native_code_leaves_no_checkpoint_and_a_doubt(
    draw, says, tmp_path_factory, monkeypatch
):
    site = tmp_path_factory.mktemp("site")
    (site / "sitecustomize.py").write_text("import os; os.uname = lambda: os.uname_result('sssss')")
    monkeypatch.setenv("PYTHONPATH", str(site))  # a machine that the witness does not know
    with Previewer() as blind:
        load = "import time\nloaded = time.time_ns()"
        assert len({says(load, "loaded", using=blind) for _ in range(2)}) == 1
        assert len({says("import psutil\n" + load, "loaded", using=blind) for _ in range(2)}) == 2
        rendering = draw("import psutil\nopen('old.txt', 'w').close()", using=blind)
        assert "only a copy" in rendering.problem.message
