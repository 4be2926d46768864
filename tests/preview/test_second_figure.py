from codemend_lsp.preview.previewer import Previewer

TWO_FIGURES = """import matplotlib.pyplot as plt
plt.plot([1, 2])
plt.show()
plt.figure()
plt.bar([1, 2], [2, 3], width={})
plt.show()
"""


def test_each_candidate_for_a_later_figure_is_drawn(tmp_path):
    with Previewer(None, tmp_path) as previewer:
        for width in (0.2, 0.4, 0.6):
            drawn = previewer.render(
                TWO_FIGURES.format(width), tmp_path / "plot.py", original=TWO_FIGURES.format(1)
            )
            assert (drawn.failure, len(drawn.pictures)) == (None, 2)
