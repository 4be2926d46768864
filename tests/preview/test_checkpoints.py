import os
import py_compile

import pytest

from codemend_lsp.preview.previewer import MAX_CHECKPOINTS, Previewer

LOAD = "import time\nloaded = time.time_ns()\n"  # differs each time that it runs


def test_the_start_runs_once_for_all_candidates(draw):
    original = LOAD + "plt.plot([1])\nplt.title('a')\nraise Exception(loaded)"
    candidates = [
        original,
        original.replace("[1]", "[2]"),
        original.replace("'a'", "'b'"),
        "from matplotlib import ticker\n" + original.replace("'a'", "ticker.__name__"),
        "# a remark\n" + original,
    ]
    assert len({draw(text, original).failure.message for text in candidates}) == 1


def test_slow_loading_after_the_first_plot_runs_once_too(says):
    code = "plt.plot([1])\nif __name__ == '__main__':\n    import time\n"
    code += "    loaded = time.sleep(0.25) or time.time_ns()\n    colour = "
    assert says(code + "1", "loaded") == says(code + "2", "loaded")


def test_a_line_is_right_after_an_edit_has_moved_it(draw):
    original = "def f():\n    1 / 0\nplt.plot([1])\nf()"
    assert draw(original).failure.line == 3
    assert draw("# one\n# two\n" + original, original).failure.line == 5


def test_a_changed_data_file_is_read_again(says, tmp_path):
    for content in ("1", "2"):
        (tmp_path / "data.txt").write_text(content)
        os.utime(tmp_path / "data.txt", (1, 1))
        assert says("value = open('da' + 'ta.txt'[:6]).read()", "value") == content


@pytest.mark.parametrize("look", ["len(glob.glob('*.csv'))", "int(os.path.exists('a.csv'))"])
def test_a_new_file_is_noticed(says, tmp_path, look):
    assert says(f"import glob, os\nfound = {look}", "found") == "0"
    (tmp_path / "a.csv").touch()
    assert says(f"import glob, os\nfound = {look}", "found") == "1"


def test_a_changed_sibling_is_imported_again_despite_its_bytecode(says, tmp_path):
    helper = tmp_path / "helper.py"
    for value in ("1", "2"):
        helper.write_text(f"VALUE = {value}")
        os.utime(helper, (1, 1))
        if value == "1":
            py_compile.compile(helper)
        assert says("import helper", "helper.VALUE") == value


def test_saving_the_script_keeps_its_checkpoints(says, tmp_path):
    code = LOAD + "import pathlib\nhere = pathlib.Path(__file__).resolve().parent"
    (tmp_path / "plot.py").write_text("before")
    first = says(code, "loaded")
    (tmp_path / "plot.py").write_text("after")
    (tmp_path / ".plot.py.swp").touch()
    assert says(code, "loaded") == first


def test_a_pool_of_threads_still_works_in_the_next_run(says):
    code = "from concurrent.futures import ThreadPoolExecutor\npool = ThreadPoolExecutor(1)\n"
    code += "pool.submit(int).result()"
    assert [says(code, "pool.submit(int).result()") for _ in range(2)] == ["0", "0"]


@pytest.mark.parametrize("forks", [True, False])
def test_random_data_is_the_same_in_every_run(says, forks):
    start = "import random, numpy as np\nearly = np.random.default_rng().random()\n"
    values = "early, random.random(), random.Random().random(), np.random.rand(), "
    values += "np.random.default_rng().random() - early, list({'a', 'b', 'c'})"
    with Previewer(forks=forks) as other:
        expected = says(start, values)
        assert says(start, values) == expected
        assert says(start, values, using=other) == expected
        assert says(start + "edited = 1", values, using=other) == expected


def test_old_checkpoints_are_dropped(says):
    first = says(LOAD, "loaded")
    for number in range(MAX_CHECKPOINTS):
        says(f"other = {number}", "other")
    assert says(LOAD, "loaded") != first
