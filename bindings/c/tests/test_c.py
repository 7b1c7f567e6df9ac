"""Compiles the programs here against the installed library, as a user would, and runs them."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
DATA = ROOT / "tests/data"
EXAMPLE = HERE.parent / "examples/places.c"
STRICT = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
VALGRIND = ["valgrind", "--quiet", "--leak-check=full", "--error-exitcode=99"]
# Each enum's names in the JSON, by its numbers. Programs that are already built rely on those.
LABELS = {
    "kind": [..., "name", "offset", "coordinate", "junction", "address"],
    "usage": [..., "literal", "associative"],
    "match": [..., None, "exact", "fuzzy", "partial"],
    "type": [
        *(..., "literal", "mixed", "coercion", "embedded_literal", "literal_modifier", "metonymy"),
        *("embedded_associative", "associative_modifier", "demonym", "language", "homonym"),
    ],
}
POINT_SOURCES = [..., "own", "parent", "approximate"]
OSM_TYPES = [None, "node", "way", "relation"]


def pkg_config(*flags):
    return shlex.split(subprocess.check_output(["pkg-config", *flags, "toposift"], text=True))


@pytest.fixture(scope="module")
def libraries():
    return Path(pkg_config("--variable=libdir")[0])


@pytest.fixture
def build(tmp_path, libraries):
    def build(source, *flags, link=None):
        program = tmp_path / source.stem
        link = link or [*pkg_config("--libs"), f"-Wl,-rpath,{libraries}", "-pthread"]
        subprocess.run(["cc", *STRICT, *flags, *pkg_config("--cflags"), source, *link, "-o", program], check=True)
        return program

    return build


def as_in_json(place):
    if place is None:
        return None
    osm_type, osm_id = OSM_TYPES[place.pop("osm_type")], place.pop("osm_id")
    place |= {key: place[key] or None for key in ("geonameid", "country", "admin1", "admin2")}
    place |= {"point_source": POINT_SOURCES[place["point_source"]], "radius_km": pytest.approx(place["radius_km"])}
    place |= {"osm_id": osm_type and f"{osm_type}/{osm_id}"}
    optional = ("code", "cross_street", "house_number", "osm_id", "areas")
    return {key: value for key, value in place.items() if key not in optional or value}


def assert_same_answers(program, flags, texts, command_line):
    ours = subprocess.check_output([program, *flags], input="".join(text + "\0" for text in texts).encode())
    # In the command line, `--within` with no value is the home area.
    theirs = command_line([flag for flag in flags if flag], texts)
    assert sum(len(record["mentions"]) for record in theirs) > len(texts)
    # C has no areas where the JSON has either no list or an empty one.
    theirs = json.loads(json.dumps(theirs).replace(', "areas": []', ""))
    for line, record in zip(ours.splitlines(), theirs, strict=True):
        *mentions, focus = json.loads(line)
        follows_offset = False
        for mention in mentions:
            mention |= {key: names[mention[key]] for key, names in LABELS.items()}
            mention |= {key: pytest.approx(mention[key], abs=0.00051) for key in ("confidence", "local_confidence")}
            mention["place"] = as_in_json(mention["place"])
            if mention["place"] is None:
                assert mention["local_confidence"] == 0
                mention["local_confidence"] = None
            assert mention.pop("is_anchor") == follows_offset
            follows_offset = mention["kind"] == "offset"
        assert (mentions, as_in_json(focus)) == (record["mentions"], record["focus"])


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--gazetteer", str(DATA / "v1-streets.pack"), "--near", "-3.6,39.8,15"],
        ["--near", "Chico, California", "--names", "fr"],
        ["--country", "US,bd", "--within", ""],
    ],
)
def test_every_field_is_the_command_lines(build, flags, texts, command_line):
    assert_same_answers(build(HERE / "dump.c"), flags, texts, command_line)


@pytest.mark.parametrize("header", [[], ["-include", HERE / "first_release.h"]], ids=["this", "first"])
def test_areas_and_a_program_with_each_releases_header(build, header, boundaries, texts, command_line):
    flags = ["--gazetteer", str(boundaries), "--gazetteer", str(DATA / "v1-streets.pack")]
    assert_same_answers(build(HERE / "dump.c", *header), flags, texts, command_line)


def test_the_first_releases_calls_still_work(build):
    header = ["-D_POSIX_C_SOURCE=200809L", "-include", HERE / "first_release.h"]
    subprocess.run([build(HERE / "api.c", *header)], cwd=DATA, check=True)


def test_the_api_under_valgrind(build):
    version = subprocess.check_output([*VALGRIND, build(HERE / "api.c")], cwd=DATA, text=True)
    assert [version.strip()] == pkg_config("--modversion")


def test_parsing_allocates_nothing(build, boundaries):
    subprocess.run([build(HERE / "allocation.c"), DATA / "v1-streets.pack", boundaries], check=True)


def test_the_example_under_valgrind(build):
    text = "Shelters in Dallas are full.\n\nThe road into Paris is flooded.\n"
    output = subprocess.check_output([*VALGRIND, build(EXAMPLE), "Lamar County, Texas"], input=text, text=True)
    assert output == "1\tDallas\t32.78306\t-96.80667\t4684888\n3\tParis\t33.66094\t-95.55551\t4717560\n"


def test_the_static_library_needs_no_other_and_has_only_its_own_names(build, libraries):
    flags = [flag for flag in pkg_config("--static", "--libs") if flag != "-ltoposift"]
    program = build(EXAMPLE, link=[libraries / "libtoposift.a", *flags])
    assert "libtoposift" not in subprocess.check_output(["readelf", "--dynamic", program], text=True)
    assert subprocess.check_output([program], input="Fire in Lisbon.", text=True).endswith("\t2267057\n")

    declared = set(re.findall(r"\b(toposift_\w+)\(", (HERE.parent / "include/toposift.h").read_text()))
    for library, table in [("libtoposift.a", "--extern-only"), ("libtoposift.so", "--dynamic")]:
        command = ["nm", "--defined-only", "--format=just-symbols", table, libraries / library]
        assert set(subprocess.check_output(command, text=True).split()) == declared


@pytest.mark.parametrize("is_static", [False, True])
def test_a_panic_becomes_a_status(build, libraries, is_static):
    program = build(HERE / "panic.c", link=is_static and [libraries / "libtoposift.a", "-lpthread", "-ldl", "-lm"])
    assert subprocess.check_output([program], text=True).startswith("internal error: failed to generate random data")


def test_the_header_is_also_cpp():
    program = "#include <toposift.h>\nint main() { return toposift_version() == nullptr; }"
    command = ["c++", "-Wall", "-Werror", "-pedantic", "-fsyntax-only", "-xc++", "-", *pkg_config("--cflags")]
    subprocess.run(command, input=program, text=True, check=True)


def test_the_manuals_program_prints_what_it_says(tmp_path, libraries, blocks_of):
    [program], [session] = blocks_of("c.md", "c"), blocks_of("c.md", "console")
    (tmp_path / "hello.c").write_text(program)
    commands = [line.removeprefix("$ ") for line in session.splitlines() if line.startswith("$ ")]
    environment = os.environ | {"LD_LIBRARY_PATH": str(libraries)}
    output = subprocess.check_output(" && ".join(commands), shell=True, cwd=tmp_path, env=environment, text=True)
    assert output.splitlines() == session.splitlines()[len(commands) :]
