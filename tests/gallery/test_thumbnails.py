import io
import sys

import pytest
from PIL import Image

from codemend_lsp.errors import Refusal
from codemend_lsp.gallery import thumbnails
from codemend_lsp.gallery.examples import Example, examples
from codemend_lsp.gallery.thumbnails import thumbnail
from codemend_lsp.preview.previewer import Previewer


@pytest.fixture(scope="module")
def previewer():
    with Previewer(sys.executable) as shared:
        yield shared


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "codemend/thumbnails"


def test_a_thumbnail_is_drawn_once(previewer, monkeypatch):
    png = thumbnail(examples()[0], previewer)
    assert Image.open(io.BytesIO(png)).size == (320, 240)
    monkeypatch.setattr(previewer, "render", None)
    assert thumbnail(examples()[0], previewer) == png


def test_the_cache_is_bounded(previewer, cache, monkeypatch):
    monkeypatch.setattr(thumbnails, "MAX_CACHED", 2)
    for example in examples()[:3]:
        thumbnail(example, previewer)
    assert len(list(cache.iterdir())) == 2


def test_an_example_that_cannot_run_is_refused(previewer):
    with pytest.raises(Refusal, match="No module named 'absent'"):
        thumbnail(Example("a", "plt.plot", "A", "import absent\n"), previewer)
