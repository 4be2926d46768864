import os
import shutil

import pytest


@pytest.fixture
def helix(terminal, script, setup_files, tmp_path):
    configuration = tmp_path / ".config" / "helix"
    configuration.mkdir(parents=True)
    shutil.copy(setup_files / "languages.toml", configuration)
    terminal.start(os.environ["HELIX"], f"{script.name}:2:6")
    terminal.expect("make the line red")
    # A hover also shows that the server is ready.
    terminal.expect("Plot y versus x", retrying=["Escape", "Space", "k"])
    terminal.press("Escape")
    return terminal


def save(helix):
    helix.press("Escape", ":write", "Enter")
    helix.expect("written")


def test_a_comment_request_is_a_code_action(helix, script, mended):
    helix.press("j", "Space", "a")
    helix.expect('color="red"')
    helix.press("Enter")
    helix.expect('"red")')
    save(helix)
    assert script.read_text() == mended


def test_a_comment_request_is_a_completion(helix, script, mended):
    helix.press("j", "A", "C-x")
    helix.expect('color="red"')
    helix.press("Tab", "Enter")
    helix.expect('"red")')
    save(helix)
    assert script.read_text() == mended


def test_completes_a_hidden_keyword(helix):
    helix.press("o", "plt.bar([1], [2], hatc", "C-x")
    helix.expect("hatch")


def test_shows_a_colour_swatch(helix):
    helix.expect("■")
