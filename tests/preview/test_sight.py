import io

from PIL import Image


def sight(draw, code, **options):
    rendering = draw(code, look=True, **options)
    assert rendering.failure is None
    return rendering.pictures[0].sight


def test_a_plain_preview_measures_nothing(draw):
    assert draw("plt.plot([1, 2])").pictures[0].sight is None


def test_each_artist_has_its_kind_label_and_line(draw):
    seen = sight(
        draw,
        """
        def bars(ax):
            ax.bar(["a", "b"], [1, 2], label="Sold")
        fig, ax = plt.subplots()
        bars(ax)
        ax.plot([2, 3], "r--", label="Plan")
        ax.set_title("Sales")
        ax.legend()
        """,
    )
    assert [(m.kind, m.label, m.lines) for m in seen.marks] == [
        ("bars", "Sold", [3, 5]),
        ("line", "Plan", [6]),
    ]
    assert seen.marks[1].look.colour == "#ff0000"
    assert [(t.text, t.lines) for t in seen.texts if t.role == "title"] == [("Sales", [7])]
    assert [t.text for t in seen.texts if t.role == "xtick"] == ["a", "b"]
    assert (seen.legends[0].lines, seen.panels[0].lines) == ([8], [4])


def test_boxes_are_where_the_picture_has_the_paint_even_when_it_is_cropped(draw):
    code = 'plt.bar([0], [1], color="red")\nplt.savefig("a.pdf", bbox_inches="tight", dpi=300)'
    picture = draw(code, look=True, dpi=144).pictures[0]
    image, (bar,) = Image.open(io.BytesIO(picture.png)).convert("RGB"), picture.sight.marks
    x, y = round(bar.box.left * 2), round(image.height - bar.box.top * 2)
    assert image.getpixel((x + 3, y + 3)) == (255, 0, 0)
    assert image.getpixel((x - 3, y + 3)) == image.getpixel((x + 3, y - 3)) == (255, 255, 255)
    assert picture.sight.cropped
    assert picture.sight.files == [("pdf", 300, False)]


def test_a_turned_text_keeps_its_own_size(draw):
    code = "for angle in (0, 20, 45, 90):\n    plt.text(0.5, 0.5, 'Wednesday', rotation=angle)"
    notes = [text for text in sight(draw, code).texts if text.role == "note"]
    assert len(notes) == 4
    assert all(abs(note.width - notes[0].width) < 0.1 for note in notes)


def test_lines_follow_an_edit_that_moves_them(draw):
    code = "plt.plot([1, 2])\nplt.title('A')\n"
    sight(draw, code + "plt.grid()", original=code)
    assert sight(draw, "\n\n#\n" + code).marks[0].lines == [3]
