import subprocess
import sys

import pytest

from codemend_lsp.catalog.library import catalog

library = catalog()


@pytest.mark.parametrize(
    ("owner", "path", "element"),
    [
        ("pyplot", "xlabel", "plt.xlabel"),
        ("pyplot", "style.use", "plt.style.use"),
        ("axes", "set_xlabel", "plt.xlabel"),
        ("axes", "plot3D", "plt.plot"),
        ("axes", "invert_yaxis", "plt.gca.invert_yaxis"),
        ("axes", "set_theta_zero_location", "plt.gca.set_theta_zero_location"),
        ("axes", "xaxis.set_major_locator", "plt.gca.xaxis.set_major_locator"),
        ("axes", "spines.set_lw", "plt.gca.spines.set_linewidth"),
        ("figure", "legend", "plt.figlegend"),
        ("figure", "add_subplot", "plt.subplot"),
        ("figure", "supxlabel", "plt.gcf.supxlabel"),
    ],
)
def test_every_spelling_has_one_element(owner, path, element):
    assert library.member(owner, path).name == element


@pytest.mark.parametrize(
    ("element", "name", "value_type", "default"),
    [
        ("plt.plot@lw", "linewidth", "number", "1.5"),
        ("plt.plot@c", "color", "colour", "'C0'"),
        ("plt.plot@2", "fmt", "format", None),
        ("plt.scatter@c", "c", "colour", None),
        ("plt.scatter@lw", "linewidths", "number", "1"),
        ("plt.title@size", "fontsize", "fontsize", "12"),
        ("plt.title@bbox@pad", "pad", "number", "4"),
        ("plt.title.set_bbox@pad", "pad", "number", "4"),
        ("plt.legend@ncol", "ncols", "count", "1"),
        ("plt.subplots@figsize", "figsize", "size", "(6.4, 4.8)"),
        ("plt.rcParams.update@axes.titlesize", "axes.titlesize", "fontsize", "12"),
        ("sns.heatmap@cbar_kws@shrink", "shrink", "fraction", "1"),
        ("sns.scatterplot@size", "size", "column", None),
    ],
)
def test_a_parameter_has_a_type_and_the_default_in_effect(element, name, value_type, default):
    parameter = library.parameter(element)
    assert (parameter.name, parameter.type, parameter.default) == (name, value_type, default)


def test_the_kind_decides_the_keywords():
    assert library.default_kind("df.plot") == "line"
    assert "bins" not in library.function("df.plot").parameters
    assert "bins" in library.function("df.plot", "hist").parameters
    assert library.knows("df.plot@bins")
    assert library.function("df.plot", "sunburst") is None


@pytest.mark.parametrize(
    ("written", "element"),
    [
        ("plt.legend.get_frame.set_alpha", "plt.legend.get_frame.set_alpha"),
        ("plt.plot.set_lw", "plt.plot.set_linewidth"),
        ("sns.relplot.set_titles", "sns.relplot.set_titles"),
        ("plt.colorbar.ax.tick_params", "plt.colorbar.ax.tick_params"),
    ],
)
def test_members_of_results_follow_what_is_returned(written, element):
    assert library.function(written).name == element


@pytest.mark.parametrize(
    "element", ["", "plt", "plt.plot@bins", "plt.plot@9", "plt.plot.set_bbox", "plt.title@bbox@x@y"]
)
def test_does_not_know_what_does_not_exist(element):
    assert not library.knows(element)


@pytest.mark.parametrize("element", ["plt.plot@gid", "plt.boxplot@vert", "sns.distplot"])
def test_plumbing_and_deprecated_things_are_known_but_not_offered(element):
    assert library.knows(element)
    assert element not in library.elements()


def test_offers_functions_keywords_keys_settings_and_members_of_results():
    assert set(library.elements()) >= {
        "plt.grid",
        "df.plot@stacked",
        "plt.annotate@arrowprops@arrowstyle",
        "plt.rcParams.update@font.size",
        "sns.relplot.set_titles",
    }


def test_knows_every_element_that_it_offers():
    assert [element for element in library.elements() if not library.knows(element)] == []


def test_families_expand_to_functions_that_exist():
    assert library.families_of("df.plot", "bar") == ("bars", "marks")
    assert library.in_family("lines", "df.plot")
    assert library.family("plt.bar") == ()
    for member in library.family("marks") + library.family("figure_level"):
        assert library.function(*member.split(":"))


def test_names_colours_and_colormaps():
    assert library.colours["C0"] == library.colours["tab:blue"] == "#1f77b4"
    assert "viridis" in library.colormaps
    assert "rocket" in library.palettes
    assert "rocket" not in library.colormaps


def test_the_catalogue_and_its_documentation_import_no_plotting_library():
    code = (
        "import sys; from codemend_lsp.catalog.documentation import summary;"
        "assert summary('plt.title'); assert not {'matplotlib', 'pandas'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
