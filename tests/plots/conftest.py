import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

from isolingua.plots.style import use_style


@pytest.fixture(autouse=True)
def style():
    with mpl.rc_context():
        use_style()
        yield
    plt.close("all")
