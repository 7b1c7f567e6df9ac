#!/usr/bin/env python3
"""Prints F1 and the share placed on the news corpora: as they are, recased, and with a pack of villages stacked."""

import argparse
import gzip
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

NEWS = {"geowebnews": "GeoWebNews", "lgl": "LGL", "trnews": "TR-News", "geovirus": "GeoVirus"}


def scores(binary: Path, corpus: Path, recase: Callable[[bytes], bytes], flags: list[str]) -> str:
    def recased(item: dict[str, Any]) -> dict[str, Any]:
        # Only ASCII letters change, so that the offsets hold.
        return {**item, "text": recase(item["text"].encode()).decode()}

    with gzip.open(corpus) as lines, tempfile.NamedTemporaryFile("w", suffix=".jsonl") as gold:
        for doc in map(json.loads, lines):
            print(json.dumps({**recased(doc), "toponyms": list(map(recased, doc["toponyms"]))}), file=gold, flush=True)
        unannotated = ["--unannotated=adjectives"] if corpus.name.startswith("geovirus") else []
        report = json.loads(subprocess.check_output([str(binary), "eval", gold.name, "--json", *unannotated, *flags]))
    return f"{report['tagging']['f1']:.1f} / {report['resolution']['placed']:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with test/NAME.jsonl.gz")
    parser.add_argument("villages", help="a pack to stack on the world pack")
    parser.add_argument("--toposift", type=Path, default=Path(__file__).parents[1] / "target/release/toposift")
    arguments = parser.parse_args()
    rows: list[tuple[str, Callable[[bytes], bytes], list[str]]] = [
        ("As published", bytes, []),
        ("In lower case", bytes.lower, []),
        ("In capitals", bytes.upper, []),
        ("With the villages", bytes, ["--gazetteer", arguments.villages]),
    ]
    print(f"| F1 / placed | {' | '.join(NEWS.values())} |\n|---|{'--:|' * len(NEWS)}")
    for title, recase, flags in rows:
        files = (arguments.corpora / "test" / f"{name}.jsonl.gz" for name in NEWS)
        print(f"| {title} | {' | '.join(scores(arguments.toposift, file, recase, flags) for file in files)} |")


if __name__ == "__main__":
    main()
