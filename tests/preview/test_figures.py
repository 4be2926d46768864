import io

import pytest
from PIL import Image

ONE, TWO = "plt.figure(figsize=(1, 1)); plt.plot([1])", "plt.figure(figsize=(2, 1)); plt.plot([2])"


@pytest.mark.parametrize(
    "between",
    ["", "plt.show()", "plt.close()", "plt.close('all')", "plt.savefig('a.png'); plt.close()"],
)
def test_every_figure_comes_back_once(draw, sizes, between):
    assert sizes(draw(f"{ONE}\n{between}\n{TWO}\n{between}")) == [(100, 100), (200, 100)]


def test_a_figure_that_is_cleared_and_reused_gives_a_picture_each_time(draw):
    first, second = draw("plt.plot([1, 2])\nplt.clf()\nplt.plot([2, 1])").pictures
    assert (first,) == draw("plt.plot([1, 2])").pictures
    assert (second,) == draw("plt.plot([2, 1])").pictures


def test_a_figure_that_changes_after_it_was_shown_comes_back_as_it_ends(draw):
    assert draw("plt.plot([1])\nplt.show(block=False)\nplt.grid()") == draw(
        "plt.plot([1])\nplt.grid()"
    )


def test_saving_in_two_formats_and_showing_is_one_picture(draw, sizes):
    code = f"{ONE}\nplt.savefig('a.png')\nplt.savefig('a.pdf')\nplt.show()"
    assert sizes(draw(code)) == [(100, 100)]


def test_a_figure_made_without_pyplot_comes_back_when_saved(draw, sizes):
    code = "f = plt.Figure(figsize=(1, 1)); f.subplots(); f.savefig('a.png')"
    assert sizes(draw(code)) == [(100, 100)]


def test_windows_and_pauses_do_not_block(draw, sizes):
    code = (
        f"import matplotlib; matplotlib.use('TkAgg')\n{ONE}\nplt.pause(99); plt.ginput(timeout=0)"
    )
    assert sizes(draw(code)) == [(100, 100)]


def test_the_picture_clips_unless_savefig_says_otherwise(draw, sizes):
    outside = f"{ONE}\nplt.text(3, 0, 'far', transform=plt.gca().transAxes)\n"
    assert sizes(draw(outside + "plt.savefig('a.png', dpi=600)")) == [(100, 100)]
    assert sizes(draw(outside + "plt.savefig('a.png', bbox_inches='tight')"))[0][0] > 200


def test_the_picture_has_savefigs_background(draw):
    (picture,) = draw(f"{ONE}\nplt.savefig('a.png', facecolor='red')\nplt.show()").pictures
    assert Image.open(io.BytesIO(picture.png)).getpixel((99, 0)) == (255, 0, 0, 255)


def test_resolution_is_chosen_and_bounded(draw, sizes):
    code = f"{ONE}\nplt.show()\n{TWO}"
    assert sizes(draw(code, original=code + ";1")) == [(100, 100), (200, 100)]
    assert sizes(draw(code, original=code + ";1", dpi=50)) == [(50, 50), (100, 50)]
    assert sizes(draw("plt.figure(figsize=(240, 10)); plt.plot([1])")) == [(2400, 100)]


def test_a_matplotlibrc_beside_the_script_applies(draw, sizes, tmp_path):
    (tmp_path / "matplotlibrc").write_text("figure.figsize: 3, 1\n")
    assert sizes(draw("plt.plot([1])")) == [(300, 100)]


def test_a_notebook_shows_its_last_drawing_cell_without_magics(notebook):
    start = "%matplotlib inline\nimport matplotlib.pyplot as plt\n!echo ("
    shell = "%%bash\necho not Python"
    shown = notebook(start, "plt.plot([1, 2])", shell, "%time plt.bar(1, 2)", "x = 1")
    assert shown.failure is None
    assert len(shown.pictures) == 1
    assert shown == notebook(start, "plt.bar(1, 2)")


def test_a_cell_that_ends_in_a_figure_shows_it_again(notebook):
    start = "import matplotlib.pyplot as plt\nfig, ax = plt.subplots()"
    again = notebook(start, "plt.bar(1, 2)", "ax.set_title('t')\nfig")
    assert again == notebook(start + "\nax.set_title('t')")


def test_a_percent_sign_that_continues_a_line_is_no_magic(says):
    assert (
        says("%load_ext x\nrest = (7\n  % 4)\ntext = '''\n!a'''", "(rest, text)") == "(3, '\\n!a')"
    )
