import matplotlib as mpl
import matplotlib.pyplot as plt

from isolingua import plots
from isolingua.plots.style import use_style


def test_words_that_look_like_mathematics_are_drawn_as_they_are():
    words = ["$x$", r"$\nonsense$", "<script>"]
    with mpl.rc_context():
        use_style()
        plots.link_grid(words, ["كتاب"], [(0, 0)], [])
        plt.gcf().canvas.draw()
        labels = plt.gcf().axes[0].get_xticklabels()
    plt.close()
    assert [(text.get_text(), text.get_parse_math()) for text in labels] == [
        (w, False) for w in words
    ]
