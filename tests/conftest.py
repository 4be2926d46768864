import sys

import pytest


@pytest.fixture(autouse=True)
def no_figure_stays_open():
    """Else the next test that draws through pyplot would draw on it."""
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
