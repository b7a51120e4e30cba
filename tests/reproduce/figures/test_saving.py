import html
import re

import pytest
from docutils.core import publish_parts
from jinja2 import Template

from reproduce.figures.saving import save
from reproduce.figures.style import literal, new_figure
from reproduce.results import write_result

pytestmark = pytest.mark.slow


def write(folder, title="A title", caption=(), numbers=(), results=(), mark=""):
    figure, axes = new_figure(width=3, height=2)
    axes[0, 0].plot([0, 1], rasterized=True)
    axes[0, 0].set(title=literal(title), xlabel="x")
    save(
        figure, folder / "figure.png", caption=caption, numbers=numbers, results=results, mark=mark
    )
    return figure


def test_the_same_figure_gives_the_same_bytes_and_leaves_nothing_else(tmp_path):
    names = ["figure.caption.txt", "figure.csv", "figure.pdf", "figure.png"]
    for folder in "ab":
        write(tmp_path / folder)
    assert sorted(path.name for path in (tmp_path / "a").iterdir()) == names
    for name in names:
        assert (tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes()
    assert b"CreationDate" not in (tmp_path / "a/figure.pdf").read_bytes()


def test_the_numbers_are_one_table_with_a_row_for_each_point(tmp_path):
    curve = {"series": "bound", "x": [0, 0.5], "y": [0.25, 1 / 3]}
    write(tmp_path, numbers=[curve, {"series": "threshold", "y": 2}])
    assert (tmp_path / "figure.csv").read_text().splitlines() == [
        "series,x,y",
        "bound,0,0.25",
        "bound,0.5,0.33333333",
        "threshold,,2",
    ]


def test_a_mark_is_printed_on_the_picture(tmp_path):
    assert [text.get_text() for text in write(tmp_path, mark="rehearsal").texts] == ["REHEARSAL"]


@pytest.mark.parametrize("text", ["$x^$", r"\$a$ and $\nothing$"])
def test_user_text_that_is_bad_mathtext_is_drawn_as_text(tmp_path, text):
    assert write(tmp_path, text).axes[0].get_title().replace(r"\$", "$") == text


def test_the_caption_is_beside_the_image_and_ends_with_what_the_results_record(tmp_path):
    write_result(tmp_path / "result.json", {}, seed=7, confidence=0.5)
    figure = write(
        tmp_path, caption=["One.", "", "Two.", "One."], results=[tmp_path / "result.json"]
    )
    assert not figure.texts
    text = (tmp_path / "figure.caption.txt").read_text()
    assert text.startswith("One.\n\nTwo.\n\nSeed 7. Each bound holds with 50% confidence. Computed")


@pytest.mark.parametrize(
    "text",
    ["{{ 1 + 1 }} {% if %} {#", "my_model_ *a* `b` |c| d\\e [1]_", ".. include:: x", "- <b>"],
)
def test_the_report_shows_a_users_words_as_they_were_written(tmp_path, text):
    write(tmp_path, caption=[text])
    source = Template((tmp_path / "figure.caption.txt").read_text()).render()
    page = publish_parts(source, writer="html")["body"]
    assert html.unescape(re.findall("<p>(.*)</p>", page)[0]) == text
