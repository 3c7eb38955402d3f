from dataclasses import replace

import pytest

from catelab.app.shell.escaping import html_text, markdown_text
from catelab.export.figures.document_map import document_map
from catelab.export.figures.kappa import kappa_plot
from catelab.export.figures.separation import pair_overlap, separation_by_iteration
from catelab.export.figures.style import look_of, plot_text
from catelab.export.figures.word_map import word_map
from catelab.findings.maps.projection import Frame, Point
from catelab.findings.separation import Separation
from catelab.findings.snapshot import take_snapshot
from catelab.findings.topics.themes import map_documents
from catelab.ingest.table import Table

LOOK = look_of({"food": 0, "staff": 1, "price": 2})


@pytest.fixture(scope="module")
def snapshot(model):
    return take_snapshot(model)


def luminance(colour):
    channels = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
    return sum(w * ((c + 0.055) / 1.055) ** 2.4 for w, c in zip((0.2126, 0.7152, 0.0722), channels, strict=True))


@pytest.mark.parametrize("dark", [False, True])
def test_many_categories_look_different_and_stand_out(dark):
    look = look_of({str(slot): slot for slot in range(80)}, dark)
    assert len({(look.colour(label), look.symbol(label)) for label in look.slots}) == 80
    assert look.colour("Other") == look.grey
    for colour in look.colours.values():
        low, high = sorted((luminance(colour), luminance(look.paper)))
        assert (high + 0.05) / (low + 0.05) > 2.8


def test_text_stays_text():
    assert plot_text("<a>%{x} $1$") == "&lt;a&gt;%&#123;x} &#36;1&#36;"
    assert markdown_text("__a__ $1 :red[b]\n# c") == "\\_\\_a\\_\\_ \\$1 \\:\u2060red\\[b\\]  \n\\# c"
    marked = html_text("<b> tea & x", [(4, 7, "tea")])
    assert marked.startswith("&lt;b&gt; <mark")
    assert marked.endswith(">tea</mark> &amp; x")


def test_the_word_map_ranks_its_labels_and_rings_new_words():
    soup, tip = Point("soup", "food", "term", 3, 0.5, 0), Point("tip", "staff", "term", 12, 1, 1)
    frame = Frame((Point("<b>", "food", "category"), soup, tip))
    rings, dots = word_map(frame, LOOK, {"tip"}, {"soup": "12 uses"}).data
    assert dots.marker.color == tuple(map(LOOK.colour, ("staff", "food", "food")))
    assert dots.marker.symbol == ("circle", "circle", "star")
    assert dots.meta == {"labels": ["tip", "soup", "&lt;b&gt;"], "ranks": [-1, 3, -3]}
    assert dots.hovertext[1] == "<b>soup</b><br>food<br>12 uses"
    assert (rings.x, rings.y) == ((1,), (1,))
    assert not word_map(Frame(()), LOOK).data[1].x


def test_separation_is_drawn_by_iteration_and_by_pair(snapshot):
    separation = Separation(0.8, (("food", "staff", 0.7),), measure="vectors")
    assert separation_by_iteration([replace(snapshot, separation=separation)], LOOK).data[0].y == (0.8,)
    pairs = pair_overlap(separation, LOOK)
    assert pairs.data[0].x == (0.7,)
    assert "needs two categories" in pair_overlap(Separation(None, ()), LOOK).layout.annotations[0].text


def test_kappa_bands_start_at_multiples_of_the_name(snapshot):
    shapes = kappa_plot(snapshot, "food", LOOK, [1.0, 0.5]).layout.shapes
    assert [shape.x0 / snapshot.scale("food").name for shape in shapes] == pytest.approx([0.5, 1])
    assert "Only CatE" in kappa_plot(replace(snapshot, nearest={}), "food", LOOK).layout.annotations[0].text


def test_documents_are_coloured_by_code_number_or_any_value(model, sample):
    documents, table = map_documents(model, rows=range(200)), Table.from_texts(sample[0])
    codes = [topic.replace("weather", "Other") for topic in sample[1]]
    traces = document_map(documents, table, LOOK, codes).data
    assert {trace.name: trace.marker.color for trace in traces} == LOOK.colours | {"Other": LOOK.grey}
    assert all(codes[row] == trace.name for trace in traces for (row,) in trace.customdata)
    assert document_map(documents, table, LOOK, [str(row) for row in range(200)]).data[1].marker.color[7] == 7
    many = document_map(documents, table, LOOK, [f"id {row}" for row in range(200)]).data
    assert (len(many), sum(len(trace.x) for trace in many)) == (21, 200)
