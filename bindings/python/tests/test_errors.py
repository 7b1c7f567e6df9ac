"""Bad input gives an ordinary exception that says what is wrong."""

import re
from pathlib import Path

import pytest
import toposift
from toposift import Geoparser

DATA = Path(__file__).parents[3] / "tests/data"


@pytest.mark.parametrize(
    ("settings", "exception", "words"),
    [
        ({"gazetteers": "gone.pack"}, FileNotFoundError, "gone.pack"),
        ({"places": "gone.csv"}, FileNotFoundError, "gone.csv"),
        ({"ignore": "gone.txt"}, FileNotFoundError, "gone.txt"),
        ({"gazetteers": DATA}, IsADirectoryError, "tests/data"),
        ({"gazetteers": DATA / "v1.model"}, ValueError, "v1.model: this is a model"),
        ({"model": DATA / "cases.jsonl"}, ValueError, "cases.jsonl: not a toposift"),
        ({"gazetteers": [b"TOPOSIFT"]}, TypeError, "gazetteers takes paths, not bytes"),
        ({"world": False}, ValueError, "there is no gazetteer"),
        ({"near": "Kathmandoo"}, ValueError, 'near "Kathmandoo": the gazetteer has no such place'),
        ({"near": (95, 0)}, ValueError, "latitude must be within"),
        ({"near": (float("nan"), 0)}, ValueError, "near takes a name, (lat, lon)"),
        ({"near": 5}, ValueError, "near takes a name, (lat, lon)"),
        ({"near": "Chico", "country": "US"}, ValueError, "near cannot be used with country"),
        ({"within": True}, ValueError, "within needs a value"),
        ({"country": "XX"}, ValueError, "no country has the ISO code XX"),
        ({"names": "not a language"}, ValueError, "ISO 639"),
        ({"alternatives": -1}, ValueError, "alternatives must be at least 0"),
        ({"places": [{"name": "Camp", "lat": 1}]}, ValueError, "places[0] has no 'lon'"),
        ({"places": [{"name": "Camp", "lat": "north", "lon": 2}]}, ValueError, "places[0]: could not convert"),
        ({"places": [{"name": "Camp", "lat": 91, "lon": 2}]}, ValueError, 'the place "Camp": 91, 2 is not a position'),
    ],
)
def test_settings(settings, exception, words):
    with pytest.raises(exception, match=re.escape(words)):
        Geoparser(**settings)


def test_a_bad_row_is_a_warning(tmp_path):
    camps = tmp_path / "camps.csv"
    camps.write_text("name,lat,lon\nCamp Alpha,24.9,91.87\nCamp Beta,north,91\n")
    with pytest.warns(UserWarning, match="camps.csv:3"):
        geoparser = Geoparser(places=camps)
    assert geoparser.lookup("Camp Alpha")[0].place.lat == 24.9


@pytest.mark.parametrize(
    ("call", "exception", "words"),
    [
        (lambda geoparser: toposift.parse(b"Sylhet"), TypeError, "is bytes, not str"),
        (lambda geoparser: geoparser.parse(7.5), TypeError, "is float, not str"),
        (lambda geoparser: geoparser.parse_many("Sylhet"), TypeError, "for one, use parse"),
        (lambda geoparser: geoparser.parse_many(None), TypeError, "not iterable"),
        (lambda geoparser: geoparser.parse_many([], threads=-1), ValueError, "threads must be at least 0"),
        (lambda geoparser: geoparser.parse_many([], threads=1.5), TypeError, "threads is float, not int"),
        (lambda geoparser: list(geoparser.parse_many(["a", "b"], ids=[1])), ValueError, "more texts than the 1 ids"),
        (lambda geoparser: list(geoparser.parse_many(["a"], ids=[1, 2])), ValueError, "more ids than texts"),
        (
            lambda geoparser: geoparser.resolve("Sylhét", [(0, 7)]),
            ValueError,
            "(0, 7) is empty, or outside the text's 6",
        ),
        (lambda geoparser: geoparser.resolve("Sylhet", [(-1, 3)]), ValueError, "(-1, 3)"),
        (lambda geoparser: geoparser.resolve("Sylhet", [(3, 3)]), ValueError, "(3, 3)"),
        (lambda geoparser: geoparser.lookup(None), TypeError, "str"),
        (lambda geoparser: geoparser.lookup("Paris", count=0), ValueError, "count must be at least 1"),
        (lambda geoparser: geoparser.near(float("nan"), 0), ValueError, "is not a position"),
    ],
)
def test_calls(call, exception, words):
    with pytest.raises(exception, match=re.escape(words)):
        call(Geoparser())


@pytest.mark.parametrize("threads", [1, 2])
def test_the_texts_before_a_bad_one_get_their_results(threads):
    results = Geoparser().parse_many(["Fire in Lisbon.", 7], ids=["a", "b"], threads=threads)
    assert next(results).focus.name == "Lisbon"
    with pytest.raises(TypeError, match="the text of record b is int"):
        next(results)
