"""What the tests of both bindings share. `bindings/check` installs the bindings and runs them."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MORE_TEXTS = [
    "",
    "Floods in Sylhet and in Kharpuli.",
    "Crash at Nelson St & Union St, 326 Union Street, and 50 m north of Juniper Avenue.",
    "A quake 12 km NNE of Chico, and smoke at 24.9012N 91.8731E.",
    "🌊🌊 Floods in São Paulo. В Оренбурге поднимается вода. 東京で地震。",
]


@pytest.fixture(scope="session")
def texts():
    files = sorted((ROOT / "tests/data").glob("*cases.jsonl"))
    cases = [json.loads(line)["text"] for file in files for line in file.read_text().splitlines()]
    return cases + MORE_TEXTS + (ROOT / "src/bench/sample.txt").read_text().split("\n\n")


@pytest.fixture(scope="session")
def boundaries(tmp_path_factory):
    """A pack with one invented district, a square around Sylhet, and its province and country."""
    folder = tmp_path_factory.mktemp("boundaries")
    names = {"ADM0_EN": "Bangladesh", "ADM1_EN": "Uttara Marches", "ADM2_EN": "Kharpuli"}
    codes = {"ADM0_PCODE": "BD", "ADM1_PCODE": "BD90", "ADM2_PCODE": "BD9001"}
    square = {"type": "Polygon", "coordinates": [[[91, 24], [93, 24], [93, 26], [91, 26], [91, 24]]]}
    features = [{"type": "Feature", "properties": names | codes, "geometry": square}]
    (folder / "adm2.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    command = [os.environ["TOPOSIFT"] + "-gazetteer", "build", "adm2.geojson", "--output=areas.pack"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "areas.pack"


@pytest.fixture(scope="session")
def toposift_json():
    """Runs the program that the variable TOPOSIFT names, and reads the one value that it prints."""
    return lambda *arguments, stdin="": json.loads(_run(arguments, stdin))


@pytest.fixture(scope="session")
def command_line():
    """The records that `toposift parse` writes for some texts, whose ids are their positions."""

    def parse(flags, texts):
        lines = "".join(json.dumps({"id": str(at), "text": text}) + "\n" for at, text in enumerate(texts))
        return [json.loads(line) for line in _run(["parse", "--input-format=jsonl", *flags], lines).splitlines()]

    return parse


@pytest.fixture(scope="session")
def blocks_of():
    """The code blocks in one language of a page of the manual."""
    return lambda page, language: re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def _run(arguments, stdin):
    return subprocess.check_output([os.environ["TOPOSIFT"], *arguments], input=stdin.encode())
