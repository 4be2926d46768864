import io

from PIL import Image

from codemend_lsp.preview.comparison import MAX_COLOURS, pixels, side_by_side
from codemend_lsp.preview.results import Picture, Rendering


def png(image):
    data = io.BytesIO()
    image.save(data, "png")
    return data.getvalue()


def test_before_is_on_the_left_and_after_on_the_right():
    red, blue = (Picture(png(Image.new("RGB", (200, 100), name))) for name in ("red", "blue"))
    sheet = Image.open(io.BytesIO(side_by_side(Rendering((red,)), Rendering((blue, red)))))
    samples = [sheet.getpixel(at) for at in [(100, 80), (330, 80), (330, 200)]]
    assert samples == [(255, 0, 0), (0, 0, 255), (255, 0, 0)]


def test_pixels_keep_the_shape_and_put_white_behind_transparency():
    assert pixels(png(Image.new("RGBA", (200, 100))), 4, 4) == (4, 2, [["#ffffff"] * 4] * 2)


def test_pixels_use_a_small_palette():
    rows = pixels(png(Image.linear_gradient("L")), 100, 100).rows
    assert 10 < len({colour for row in rows for colour in row}) <= MAX_COLOURS
