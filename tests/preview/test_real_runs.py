import gzip
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from codemend_lsp.preview.previewer import Previewer

EFFECTS = """import atexit, gzip, sqlite3, subprocess, sys
from concurrent.futures import ProcessPoolExecutor
log = open('log.txt', 'a'); log.write('ran')
atexit.register(log.write, ' and ended')
packed = gzip.open('a.gz', 'wb'); packed.write(b'left open')
subprocess.run([sys.executable, '-S', '-c', 'open("made", "w")'], check=True)
with ProcessPoolExecutor(1) as pool: values = list(pool.map(abs, [-1, -2]))
with sqlite3.connect('new.db') as db: db.execute('create table t(n)')
plt.plot(values)
plt.savefig('out.png')
"""


@pytest.mark.parametrize("forks", [True, False])
def test_effects_happen_once_and_only_for_real(draw, tmp_path, forks):
    with Previewer(forks=forks) as previewer:
        assert draw(EFFECTS, using=previewer).failure.kind == "held"
        assert not list(tmp_path.iterdir())
        real = draw(EFFECTS, using=previewer, for_real=True)
        assert (real.problem, len(real.pictures)) == (None, 1)
        draw(EFFECTS + "plt.grid()", EFFECTS, using=previewer)
    assert {path.name for path in tmp_path.iterdir()} == {
        "a.gz",
        "log.txt",
        "made",
        "new.db",
        "out.png",
    }
    assert (tmp_path / "log.txt").read_text() == "ran and ended"
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()) == b"left open"
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_programs_that_it_starts_inherit_no_filter(says):
    lines = "[line for line in open('/proc/self/status') if line.startswith(('NoNew', 'Seccomp'))]"
    assert says("", lines, for_real=True) == str(eval(lines))


@pytest.fixture
def query(mock_server):
    return f"""import socket
line = socket.create_connection(('127.0.0.1', {mock_server.port}))
line.sendall(b'select'); data = int(line.recv(99)[-1:])
scale = int(open('scale.txt').read())
plt.plot([0, data * scale])
"""


def test_previews_go_on_from_its_data_without_its_powers(draw, query, mock_server, tmp_path):
    (tmp_path / "scale.txt").write_text("2")
    draw(query, for_real=True)
    edited = draw(query + "plt.grid(); plt.savefig('out.png')", query)
    assert edited.from_real_run
    assert edited.pictures == draw("plt.plot([0, 2])\nplt.grid()").pictures
    assert draw(query + "line.sendall(b'delete')", query).failure.kind == "held"
    draw(query + "import os; os.write(line.fileno(), b'delete')", query)
    assert mock_server.received == [b"select"]
    assert not (tmp_path / "out.png").exists()
    (tmp_path / "scale.txt").write_text("3")
    assert draw(query, query).failure.kind == "held"


def test_only_its_own_cancelling_ends_it(draw, previewer, tmp_path):
    code = "import os, time\nopen('started', 'w').close()\n"
    code += (
        "while not os.path.exists('go'): time.sleep(0.01)\nos.remove('started'); os.remove('go')"
    )

    def started(pool):
        running = pool.submit(draw, code, for_real=True)
        while not ((tmp_path / "started").exists() or running.done()):
            time.sleep(0.01)
        return running

    with ThreadPoolExecutor() as pool:
        real = started(pool)
        previewer.cancel()
        newer = pool.submit(draw, "plt.plot([1])")
        (tmp_path / "go").touch()
        assert not real.result().cancelled
        assert newer.result().pictures
        real = started(pool)
        previewer.cancel(real_runs=True)
        assert real.result().cancelled
