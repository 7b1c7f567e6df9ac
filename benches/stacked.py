#!/usr/bin/env python3
"""Times the whole of `toposift parse` with packs stacked on the world pack against none, in CPU time."""

import argparse
import json
import statistics
from pathlib import Path

from versus_spacy import cpu_seconds, read_texts

ROUNDS = 31


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help='JSON Lines with "text", gzipped or not')
    parser.add_argument("--gazetteer", action="append", required=True, help="a pack to stack; may be repeated")
    parser.add_argument("--toposift", default=Path(__file__).parents[1] / "target/release/toposift")
    arguments = parser.parse_args()

    texts = [text for corpus in arguments.corpora for text in read_texts(corpus)]
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
    alone = [str(arguments.toposift), "parse", "--input-format", "jsonl", "--output-format", "jsonl"]
    stacked = [*alone, *(f"--gazetteer={pack}" for pack in arguments.gazetteer)]
    # They take turns, as a shared machine's speed drifts.
    ratios = [cpu_seconds(stacked, lines) / cpu_seconds(alone, lines) for _ in range(ROUNDS)]
    low, median, high = statistics.quantiles(ratios)
    print(f"stacked, it takes {median:.2f} times as long (half of the rounds: {low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
