import sqlite3

import pytest


@pytest.fixture(autouse=True)
def untouched_project(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.txt").write_text("a")
    (tmp_path / "old.txt").write_text("old")
    (tmp_path / "out.png").write_text("the user's image")
    (tmp_path / "link.txt").symlink_to("old.txt")
    database = sqlite3.connect(tmp_path / "shop.db")
    database.executescript("pragma journal_mode=wal; create table t(n); insert into t values (7)")
    database.close()

    def state():
        return {
            path: (path.is_file() and path.read_bytes(), path.stat().st_mode, path.stat().st_mtime)
            for path in tmp_path.rglob("*")
        }

    before = state()
    yield
    assert state() == before


IMPORTS = "import glob, os, shutil, sqlite3, subprocess, tempfile; from pathlib import Path\n"


@pytest.mark.parametrize(
    ("code", "expression", "expected"),
    [
        ("Path('old.txt').write_text('new')", "open('old.txt').read()", "new"),
        ("with open('old.txt', 'a') as f: f.write('er')", "open('old.txt').read()", "older"),
        (
            "with open('old.txt', 'r+') as f: f.write('O')",
            "f.name, open(f.name).read()",
            "('old.txt', 'Old')",
        ),
        ("Path('link.txt').write_text('new')", "open('old.txt').read()", "new"),
        ("os.remove('old.txt')", "os.path.exists('old.txt')", "False"),
        (
            "os.rename('old.txt', 'data/b.txt')",
            "sorted(glob.glob('data/*'))",
            "['data/a.txt', 'data/b.txt']",
        ),
        (
            "os.rename('data', 'moved')",
            "os.path.isdir('data'), open('moved/a.txt').read()",
            "(False, 'a')",
        ),
        ("shutil.rmtree('data'); os.mkdir('data')", "os.listdir('data')", "[]"),
        (
            "shutil.copytree('data', 'x/y')",
            "[str(p) for p in Path('x').rglob('*.txt')]",
            "['x/y/a.txt']",
        ),
        (
            "os.makedirs('x/y'); os.chdir('x/y'); Path('n').touch()",
            "os.listdir('../y'), open('../../old.txt').read()",
            "(['n'], 'old')",
        ),
        (
            "os.chmod('old.txt', 0); os.utime('old.txt'); os.truncate('old.txt', 1)",
            "open('old.txt').read()",
            "o",
        ),
        ("os.symlink('old.txt', 'latest')", "open('latest').read()", "old"),
        (
            "with tempfile.NamedTemporaryFile('w', delete=False) as f: f.write('t')\n"
            "os.replace(f.name, 'old.txt')",
            "open('old.txt').read()",
            "t",
        ),
        (
            "with tempfile.TemporaryDirectory(dir='.') as d: shutil.move('old.txt', d)",
            "os.path.exists(d)",
            "False",
        ),
        (
            "import numpy as np; np.save('v', [1, 2]); np.savetxt('v.gz', [3])",
            "np.load('v.npy').sum() + np.loadtxt('v.gz')",
            "6.0",
        ),
        (
            "plt.plot([1]); plt.savefig('out.png', dpi=10)",
            "plt.imread('out.png').shape",
            "(48, 64, 4)",
        ),
        ("db = sqlite3.connect('shop.db')", "db.execute('select n from t').fetchall()", "[(7,)]"),
        (
            "db = sqlite3.connect(':memory:'); db.execute('create table u(n)')",
            "db.total_changes",
            "0",
        ),
    ],
)
def test_the_script_sees_its_own_changes(says, code, expression, expected):
    assert says(IMPORTS + code, expression) == expected


def test_savefig_leaves_the_image_alone(draw):
    assert draw("plt.plot([1])\nplt.savefig('out.png')").pictures


def test_a_missing_folder_fails_as_it_would_by_hand(draw):
    failure = draw("plt.plot([1])\nplt.savefig('none/out.png')").failure
    assert failure.message.endswith("No such file or directory: 'none/out.png'")


def test_one_run_does_not_see_what_another_wrote(says):
    start = """
        log = open('log.txt', 'w'); log.write('start'); log.flush()
        source = open('old.txt', 'rb', buffering=0); source.read(1)
        plt.plot([1])
        log.write(' end'); log.close()
    """
    answers = {says(start, "open('log.txt').read(), source.read()") for _ in range(3)}
    assert answers == {"('start end', b'ld')"}


@pytest.mark.parametrize(
    ("code", "action"),
    [
        ("subprocess.run(['touch', 'made'])", "start another program or process (touch)"),
        ("os.system('touch made')", "start another program"),
        ("import multiprocessing as m; m.get_context('spawn').Process().start()", "start another"),
        ("sqlite3.connect('shop.db').execute('delete from t')", "write to a database file"),
        ("sqlite3.connect('new.db')", "create the database file new.db"),
        ("sqlite3.connect(':memory:').execute(\"attach 'b.db' as b\")", "write to a database file"),
        ("import io; io.FileIO('old.txt', 'w')", "change old.txt"),
        ("os.remove('a.txt', dir_fd=os.open('data', os.O_RDONLY))", "change a.txt"),
    ],
)
def test_what_cannot_be_contained_is_refused_with_its_line(draw, code, action):
    failure = draw(IMPORTS + code).failure
    assert failure.message.startswith(f"A preview does not {action}")
    assert (failure.line, failure.kind) == (3, "held")
