"""Each method gives what the command line gives."""

import json
from pathlib import Path

import pytest
import toposift
from toposift import Geoparser

DATA = Path(__file__).parents[3] / "tests/data"
STREETS, PACK, MODEL = DATA / "v1-streets.pack", DATA / "v1.pack", DATA / "v1.model"
CAMPS = "name,lat,lon,aliases,kind,code,radius_km\nCamp Alpha,24.9,91.87,KTP-4,camp,BD-7,0.5\n"
CAMP = {"name": "Camp Alpha", "lat": 24.9, "lon": 91.87, "aliases": ["KTP-4"], "kind": "camp", "code": "BD-7"}


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({}, []),
        ({"gazetteers": [STREETS], "near": (-3.6, 39.8, 15)}, ["--gazetteer", STREETS, "--near=-3.6,39.8,15"]),
        ({"near": "Chico, California", "within": True}, ["--near", "Chico, California", "--within"]),
        ({"country": ["Nepal", "IN"], "names": "fr"}, ["--country=Nepal,IN", "--names=fr"]),
        ({"within": "US", "alternatives": 2, "explain": True}, ["--within=US", "--alternatives=2", "--explain"]),
        ({"gazetteers": PACK, "world": False, "model": MODEL}, ["--gazetteer", PACK, "--no-world", "--model", MODEL]),
    ],
)
def test_records(settings, flags, texts, command_line):
    texts = [*texts, "We are in Kalama, heading to Port Ember."]
    expected = command_line(flags, texts)
    assert any(record["focus"] for record in expected)
    assert [result.to_dict() for result in Geoparser(**settings).parse_many(texts)] == expected


def test_attributes_have_every_field(texts, boundaries):
    def assert_mirrors(view, fields):
        for key, value in fields.items():
            if key not in ("start", "end"):
                ours = getattr(view, key.removeprefix("char_"))
                if isinstance(value, dict):
                    assert_mirrors(ours, value)
                elif isinstance(value, list):
                    for each, each_fields in zip(ours, value, strict=True):
                        assert_mirrors(each, each_fields)
                else:
                    assert (ours, type(ours)) == (value, type(value))
        assert view.to_dict() == fields

    geoparser = Geoparser(
        gazetteers=[STREETS, boundaries], places=[CAMP], near=(-3.6, 39.8), alternatives=2, explain=True
    )
    for result in geoparser.parse_many([*texts, "Boats reached Camp Alpha."]):
        assert_mirrors(result, result.to_dict())
        assert all(result.text[mention.start : mention.end] == mention.text for mention in result.mentions)
    for found in geoparser.lookup("Paris") + geoparser.near(-3.6, 39.8):
        assert_mirrors(found, found.to_dict())


def test_areas(boundaries, texts, command_line):
    geoparser = Geoparser(gazetteers=boundaries)
    assert [result.to_dict() for result in geoparser.parse_many(texts)] == command_line(
        ["--gazetteer", boundaries], texts
    )
    [mention] = geoparser.parse("Floods in Sylhet").mentions
    assert [area.code for area in mention.place.areas] == ["BD", "BD90", "BD9001"]
    assert geoparser.areas_at(mention.place.lat, mention.place.lon) == list(mention.place.areas)
    assert repr(mention.place.areas[-1]) == "<Area 2: Kharpuli (BD9001)>"
    assert mention.__geo_interface__["properties"]["adm2_pcode"] == "BD9001"
    assert geoparser.areas_at(0, 0) == list(toposift.parse("Floods in Sylhet").focus.areas) == []


def test_own_places_and_ignored_names(tmp_path, command_line):
    camps, ignored, text = tmp_path / "camps.csv", tmp_path / "ignored.txt", "Boats left Sylhet for KTP-4."
    camps.write_text(CAMPS)
    ignored.write_text("Sylhet\n")
    [expected] = command_line(["--places", camps, "--ignore", ignored], [text])
    assert [mention["place"]["code"] for mention in expected["mentions"]] == ["BD-7"]
    for places in (camps, str(camps), [CAMP | {"radius_km": 0.5}]):
        assert Geoparser(places=places, ignore=ignored).parse(text).to_dict() == expected


def test_lookup_and_near(toposift_json):
    geoparser = Geoparser(near="Texas")
    found = geoparser.lookup("Paris", count=3, towns=True)
    assert [each.to_dict() for each in found] == toposift_json(
        "lookup", "Paris", "--near=Texas", "-n3", "--towns", "--json"
    )
    assert found[0].place.admin1 == "Texas"
    assert geoparser.lookup("") == geoparser.lookup("Qxzqxzq") == []
    assert [each.to_dict() for each in geoparser.near(27.7, 85.3)] == toposift_json("near", "27.7", "85.3", "--json")
    assert len(geoparser.near(27.7, 85.3, count=1500)) == 1500


def test_features_are_the_points_that_geojson_draws(texts, toposift_json, boundaries):
    lines = "".join(json.dumps({"id": str(at), "text": text}) + "\n" for at, text in enumerate(texts))
    flags = ["--input-format=jsonl", "--output-format=geojson", "--gazetteer", boundaries]
    drawn = toposift_json("parse", *flags, stdin=lines)["features"]
    results = Geoparser(gazetteers=boundaries).parse_many(texts)
    features = [each for result in results for each in result.__geo_interface__["features"]]
    assert len(features) == len(drawn) > len(texts)
    for ours, theirs in zip(json.loads(json.dumps(features)), drawn, strict=True):
        assert ours["geometry"] == theirs["geometry"]
        assert ours["properties"]["mention"].split() == theirs["properties"]["mention"].split()
        shared = ours["properties"].keys() - {"start", "end", "mention"}
        assert {key: ours["properties"][key] or None for key in shared} == {
            key: theirs["properties"][key] or None for key in shared
        }


def test_resolve_keeps_the_spans_and_their_order():
    text = "🌊 Trucks left Paris, Texas for Zzyzxq."
    spans = [(31, 37), (14, 19), (21, 26), (14, 19)]
    mentions = Geoparser().resolve(text, iter(spans)).mentions
    assert [(mention.start, mention.end) for mention in mentions] == spans
    assert [mention.text for mention in mentions] == ["Zzyzxq", "Paris", "Texas", "Paris"]
    assert [mention.place and mention.place.country for mention in mentions] == [None, "US", "US", "US"]
    assert Geoparser().resolve(None, []).mentions == ()


@pytest.mark.parametrize("noise", ["\ud83d", "a\udc80\udc80", "\ud83d\ude00!", "😀é", "\0"])
def test_offsets_are_pythons_whatever_comes_before(noise):
    text = f"{noise} Floods in Sylhet {noise} and in Dhaka"
    geoparser = Geoparser()
    results = [toposift.parse(text), *geoparser.parse_many([text], threads=2)]
    results.append(geoparser.resolve(text, [(mention.start, mention.end) for mention in results[0].mentions]))
    for result in results:
        assert [text[mention.start : mention.end] for mention in result.mentions] == ["Sylhet", "Dhaka"]
        assert len(result.text) == len(text)
        assert b"Sylhet" in result._repr_html_().encode()
