"""The package among others: pandas, GeoPandas, Shapely, spaCy and mypy. Also the manual's examples."""

import doctest
import pickle
import subprocess
import sys

import geopandas
import numpy
import pandas
import pytest
import shapely.geometry
import spacy
import toposift
from spacy.tokens import Doc, Span
from toposift import Geoparser


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_empty_cells_give_empty_results(dtype):
    column = pandas.Series(["Fire in Lisbon.", None, float("nan"), pandas.NA], dtype=dtype)
    for results in (Geoparser().parse_many(column), Geoparser().parse_many(column, threads=2)):
        assert [(len(result.mentions), result.text) for result in results] == [(1, column[0]), *[(0, "")] * 3]
    assert toposift.parse(column[1]).focus is None
    assert toposift.parse(numpy.float32("nan")).mentions == ()


def test_tables():
    camps = pandas.DataFrame({"name": ["Camp Alpha"], "lat": [24.9], "lon": [91.87], "code": [float("nan")]})
    assert Geoparser(places=camps.to_dict("records")).parse("Boats reached Camp Alpha.").focus.code is None
    with pytest.raises(TypeError, match="places is a whole table"):
        Geoparser(places=camps)
    with pytest.raises(TypeError, match="give the column"):
        Geoparser().parse_many(camps)


def test_shapely_and_geopandas():
    result, point = toposift.parse("Fire in Lisbon."), shapely.Point(-9.1498, 38.72509)
    assert shapely.geometry.shape(result.focus) == shapely.geometry.shape(result.mentions[0]) == point
    for features in (result, result.mentions, Geoparser().lookup("Lisbon", count=1, towns=True)):
        frame = geopandas.GeoDataFrame.from_features(features)
        assert (list(frame.geometry), list(frame.country)) == ([point], ["PT"])
    nowhere = Geoparser().resolve("Zzyzxq", [(0, 6)]).mentions
    assert list(geopandas.GeoDataFrame.from_features(nowhere).geometry) == [None]


def test_spacy_finds_the_component_by_its_entry_point():
    program = """
import sys, toposift
toposift.parse("Fire in Lisbon.")
assert not {"spacy", "numpy", "pandas"} & sys.modules.keys()
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("toposift")
print([doc.spans["toposift"][0]._.toposift.place.country for doc in nlp.pipe(["Fire in Lisbon."] * 2, n_process=2)])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "['PT', 'PT']\n"


def test_spacy_documents_and_pipelines_survive_saving(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("toposift", config={"settings": {"near": "Lamar County, Texas"}})
    nlp.to_disk(tmp_path)
    for pipeline in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        doc = Doc(pipeline.vocab).from_bytes(pipeline("🌊 The road into Paris is flooded.").to_bytes())
        [span] = doc.spans["toposift"]
        assert (span.text, span.label_, span.kb_id_) == ("Paris", "LITERAL", "4717560")
        assert span._.toposift == doc._.toposift.mentions[0]
        assert doc[:]._.toposift is None


def test_spacy_spans_keep_their_own_mentions_when_documents_are_cut_or_parsed_twice():
    nlp = spacy.blank("en")
    nlp.add_pipe("toposift")
    nlp.add_pipe("toposift", name="local", config={"settings": {"near": "Lamar County, Texas"}, "spans_key": "local"})
    doc = nlp("Fire in Lisbon. Fire in Paris.")
    assert [doc.spans[key][-1]._.toposift.place.country for key in ("toposift", "local")] == ["FR", "US"]
    part = doc[4:].as_doc(copy_user_data=True)
    assert (part[2:3]._.toposift.text, part._.toposift) == ("Paris", None)


def test_rows_of_a_data_frame_are_the_places_of_its_file(tmp_path):
    file = tmp_path / "camps.csv"
    file.write_text("name,lat,lon,aliases,code\nCamp Alpha,24.9,91.87,Zorblat; Quixville,1001\nCamp Bravo,25,92,,\n")
    for places in (file, pandas.read_csv(file).to_dict("records")):
        assert toposift.Geoparser(places=places).parse("Boats reached Quixville today.").focus.code == "1001"


def test_spacy_entities_are_resolved_by_label():
    nlp = spacy.blank("en")
    component = nlp.add_pipe("toposift", config={"labels": ["GPE"]})
    doc = nlp.make_doc("Paris left Athens, Georgia.")
    assert doc._.toposift is None
    doc.ents = [Span(doc, 0, 1, "PERSON"), Span(doc, 2, 3, "GPE")]
    person, town = component(doc).ents
    assert (person._.toposift, town._.toposift.place.country) == (None, "US")


def test_the_stubs_fit_the_package(tmp_path):
    settings = tmp_path / "mypy.ini"
    settings.write_text("[mypy]\n[mypy-spacy.*]\nfollow_imports = skip\n")
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "--mypy-config-file", settings, "toposift"], check=True)


def test_a_users_mypy_sees_the_types():
    program = "import toposift\nreveal_type(toposift.parse('').mentions[0].start)\ntoposift.parse('').focus.lat"
    command = [sys.executable, "-m", "mypy", "--strict", "-c", program]
    report = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert 'int"' in report and 'Item "None" of "Place | None" has no attribute "lat"' in report
    assert "Found 1 error" in report


def test_the_manuals_examples(blocks_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [reports] = blocks_of("python.md", "csv")
    (tmp_path / "reports.csv").write_text(reports)
    session = "\n".join([toposift.__doc__, *blocks_of("python.md", "pycon")])
    examples = doctest.DocTestParser().get_doctest(session, {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert (failed, tried > 15) == (0, True)
    assert len(geopandas.read_file(tmp_path / "places.gpkg")) == 3
