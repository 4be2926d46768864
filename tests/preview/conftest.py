import contextlib
import io
import socketserver
import textwrap
import threading

import pytest
from PIL import Image

from codemend_lsp.preview.previewer import Previewer

HEAD = "import matplotlib.pyplot as plt\n"


@pytest.fixture(scope="session")
def previewer():
    with Previewer() as shared:
        yield shared


@pytest.fixture
def draw(previewer, tmp_path):
    """Renders a script in `tmp_path`. Line 1 imports pyplot, so the given code starts at line 2."""

    def render(code, original=None, using=previewer, **options):
        text, before = (c and HEAD + textwrap.dedent(c).lstrip("\n") for c in (code, original))
        return using.render(text, tmp_path / "plot.py", original=before, **options)

    return render


@pytest.fixture
def says(draw):
    """The value of an expression after some code, carried out of the worker by an exception."""

    def value(code, expression, **options):
        code = textwrap.dedent(code).strip("\n")
        failure = draw(f"{code}\nplt.figure()\nraise Exception({expression})", **options).failure
        assert failure.message.startswith("Exception: "), failure
        return failure.message.removeprefix("Exception: ")

    return value


@pytest.fixture
def sizes():
    def measure(rendering):
        assert rendering.failure is None
        return [Image.open(io.BytesIO(picture.png)).size for picture in rendering.pictures]

    return measure


@pytest.fixture
def notebook(previewer, tmp_path):
    def render(*cells, **options):
        starts = [sum(len(cell) + 1 for cell in cells[:n]) for n in range(len(cells))]
        return previewer.render("\n".join(cells), tmp_path / "book.ipynb", cells=starts, **options)

    return render


class _Recorder(socketserver.BaseRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError):
            while data := self.request.recv(65536):
                self.server.received.append(data)
                body = str(len(self.server.received)).encode()
                self.request.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\n" + body)


@pytest.fixture
def mock_server():
    """On loopback. It keeps what it is sent, and answers with the number of messages so far."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Recorder) as server:
        server.received, server.daemon_threads = [], True
        server.port = server.server_address[1]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def witnessed(previewer):
    """Skips the test where the kernel does not show what native code does."""
    probe = "import os\nassert 'memfd' in os.readlink('/proc/self/fd/250')"
    if previewer.render(probe, None).failure:
        pytest.skip("needs Linux 5.19 with seccomp's notifications")
