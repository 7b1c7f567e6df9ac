#!/usr/bin/env python3
"""Prints country-names.tsv: the names of countries and continents in the languages that the tagger reads.

npm pack cldr-localenames-full && tar xf cldr-localenames-full-*.tgz
models/world/country_names.py package GEONAMES_DIR/countryInfo.txt > models/world/country-names.tsv
"""

import argparse
import json
from pathlib import Path

LOCALES = "ar bn es fil fr hi id ja ne pt pt-PT ru sw th tr uk zh zh-Hant"
# By their UN M49 codes.
CONTINENTS = {"002": 6255146, "142": 6255147, "150": 6255148, "003": 6255149, "005": 6255150, "009": 6255151}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cldr", type=Path, help="the package cldr-localenames-full, unpacked")
    parser.add_argument("country_info", type=Path)
    arguments = parser.parse_args()

    rows = [line.split("\t") for line in arguments.country_info.read_text(encoding="utf-8").splitlines()]
    ids = CONTINENTS | {row[0]: int(row[16]) for row in rows if not row[0].startswith("#") and row[16]}
    names: set[tuple[int, str]] = set()
    for locale in LOCALES.split():
        whole = json.loads((arguments.cldr / "main" / locale / "territories.json").read_text(encoding="utf-8"))
        for key, name in whole["main"][locale]["localeDisplayNames"]["territories"].items():
            code = key.split("-")[0]
            # Two Latin letters are a code for something else as often as not.
            if code in ids and not (name.isascii() and sum(map(str.isalpha, name)) < 3):
                names.add((ids[code], name))

    version = json.loads((arguments.cldr / "package.json").read_text(encoding="utf-8"))["version"]
    print(f"#name\tplace\tkind\n# From Unicode CLDR {version}, Unicode License v3, by country_names.py.")
    for place, name in sorted(names):
        print(f"{name}\t{place}\talternate")


if __name__ == "__main__":
    main()
