"""Results as values, and as people see them."""

import copy
import pickle
from html.parser import HTMLParser

import pytest
import toposift
from toposift import Geoparser


def test_reprs():
    geoparser = Geoparser(country="BD")
    result = geoparser.parse("Floods in Sylhet")
    [mention] = result.mentions
    sylhet = "Sylhet, Sylhet Division, BD (24.8990, 91.8720)"
    assert repr(geoparser) == "<Geoparser of the world pack; near BD>"
    assert repr(result) == "<Result 'Floods in Sylhet': 'Sylhet'>"
    assert repr(mention) == f"<Mention 'Sylhet' [10:16] literal {mention.confidence:.2f}: {sylhet}>"
    assert repr(result.focus) == f"<Place {sylhet}>"
    assert repr(geoparser.lookup("Sylhet", towns=True)[0]) == f"<Candidate exact: {sylhet}>"
    assert repr(geoparser.near(24.89, 91.872, towns=True)[0]) == f"<Neighbour 1.0 km N: {sylhet}>"
    assert repr(geoparser.parse("Floods in Sylhet. " * 20)).endswith("'Sylhet', and 12 more>")


def test_results_are_values_that_pickle():
    geoparser = Geoparser(alternatives=1, explain=True)
    result = geoparser.parse("A quake 12 km NNE of Paris")
    offset, anchor = result.mentions
    assert (offset.is_anchor, anchor.is_anchor) == (False, True)
    values = [result, anchor, anchor.place, anchor.alternatives[0], anchor.explanation[0]]
    values += [geoparser.lookup("Paris")[0], geoparser.near(0, 0)[0]]
    for value in values:
        assert b"toposift._" not in pickle.dumps(value)
        for twin in (pickle.loads(pickle.dumps(value)), pickle.loads(pickle.dumps(value, 0)), copy.deepcopy(value)):
            assert (twin, hash(twin), repr(twin)) == (value, hash(value), repr(value))
    assert len(set(values)) == len(values)
    assert pickle.loads(pickle.dumps(anchor)).is_anchor
    assert result != geoparser.parse("A quake in Paris")


def test_results_cannot_be_changed():
    result = toposift.parse("Floods in Sylhet")
    with pytest.raises(AttributeError):
        result.focus.lat = 0
    result.to_dict()["mentions"].clear()
    result.mentions[0].to_dict()["place"].clear()
    assert result.mentions[0].place.country == "BD"


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.titles, self.text = [], [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.titles += [value for name, value in attributes if name == "title"]

    def handle_data(self, data):
        self.text += data


def test_a_notebook_marks_mentions_and_keeps_text_as_text():
    name = 'Camp "><img src=x>'
    geoparser = Geoparser(places=[{"name": name, "lat": 24.9, "lon": 91.87}])
    text = f"<script>alert(1)</script> &amp; boats left {name} <b>"
    page = Page(geoparser.resolve(text, [(text.index(name), text.index(" <b>"))])._repr_html_())
    assert page.tags == ["div", "mark", "sup"]
    assert page.titles[0].startswith(name)
    assert page.text.replace(" BD", "") == text

    text = "A quake struck 12 km NNE of Sylhet today."
    page = Page(geoparser.parse(text)._repr_html_())
    assert (page.tags, page.text) == (["div", "mark"], text)
