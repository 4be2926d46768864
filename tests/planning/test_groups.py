import pytest

TABLE = """import matplotlib.pyplot as plt
import pandas as pd
df = pd.DataFrame({"t": range(12), "h": range(12, 24), "depth": range(30, 42), "site": ["a", "b"] * 6, "soil": ["clay", "sand", "sand"] * 4})
"""  # noqa: E501
LOOP = (
    TABLE + 'for site, part in df.groupby("site"):\n    plt.{}(part["t"], part["h"], label=site)\n'
)


@pytest.mark.parametrize(
    "code",
    [
        LOOP.replace("{}", "plot"),
        TABLE
        + 'plt.plot(df["t"], df["h"], label="a")\nplt.plot(df["t"], df["depth"], label="b")\n',
        TABLE + 'df.pivot(index="t", columns="site", values="h").plot()\n',
    ],
)
def test_each_moving_average_looks_like_its_curve(drawn, code):
    colours = {line.get_label(): line.get_color() for line in drawn(code, "moving-average").lines}
    assert len(colours) == 4
    assert colours["a"] == colours["a average"] != colours["b"] == colours["b average"]


@pytest.mark.parametrize(
    ("function", "column", "shades", "scale"),
    [
        ("scatter", "depth", [31, 33, 35, 37, 39, 41], (30, 41)),
        ("plot", "depth", [31, 33, 35, 37, 39, 41], (30, 41)),
        ("scatter", "soil", [1, 0, 1, 1, 0, 1], (0, 1)),
    ],
)
def test_groups_are_coloured_by_their_own_rows_on_one_scale(drawn, function, column, shades, scale):
    ax = drawn(LOOP.replace("{}", function), "colour-by-value", f"{{group:{column}}}")
    assert list(ax.collections[1].get_array()) == shades
    assert {points.get_clim() for points in ax.collections} == {scale}
