import pytest


@pytest.fixture
def emacs(terminal, script, setup_files, tmp_path):
    (tmp_path / ".emacs.d").mkdir()
    (tmp_path / ".emacs.d" / "early-init.el").write_text(
        "(setq native-comp-deferred-compilation nil native-comp-jit-compilation nil)"
    )
    setup = setup_files / "codemend-eglot.el"
    terminal.start("emacs", "-nw", "--load", setup, "+2:6", script.name)
    terminal.expect("[eglot:")
    # A hover also shows that the server is ready.
    terminal.expect("Plot y versus x", retrying=["M-x", "eldoc", "Enter"])
    terminal.press("C-x", "1")
    return terminal


def test_a_comment_request_is_a_code_action(emacs, script, mended):
    emacs.press("C-n", "M-x", "eglot-code-actions", "Enter")
    emacs.expect("Pick an action")
    emacs.press("Enter")
    emacs.expect('", color="red")')
    emacs.press("C-x", "C-s")
    emacs.expect("Wrote")
    assert script.read_text() == mended


def test_completes_a_hidden_keyword(emacs):
    emacs.press("M->", "plt.bar([1], [2], hatc", "C-M-i")
    emacs.expect("hatch")


def test_a_comment_request_is_a_completion(emacs, script):
    original = script.read_text()
    emacs.press("C-n", "C-e", "C-M-i")
    emacs.expect('color="red"')
    emacs.press("M-x", "switch-to-completions", "Enter", "Enter")
    emacs.press("C-x", "C-s")
    emacs.expect("Wrote")
    # Eglot has its own order, so the first row may be any of the edits.
    assert "#?" not in script.read_text()
    assert script.read_text() != original.replace("#? make the line red\n", "")
