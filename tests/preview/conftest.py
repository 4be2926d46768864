import io
import textwrap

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
