#!/usr/bin/env python3
"""Prints how many times longer `toposift parse` takes for ten times the text, in CPU time and less its start-up."""

import argparse
import json
import statistics
from pathlib import Path

from versus_spacy import cpu_seconds, read_texts

ROUNDS = 5
AMBIGUOUS = "San Antonio, Springfield, Santa Cruz, San José, Washington, Victoria, San Pedro, Newport, Santa Rosa, "


def lines_of(texts: list[str]) -> bytes:
    return "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help='JSON Lines with "text", gzipped or not, of up to a megabyte')
    parser.add_argument("--toposift", default=Path(__file__).parents[1] / "target/release/toposift")
    arguments = parser.parse_args()

    texts = read_texts(arguments.corpus)
    whole, names = "\n\n".join(texts) + "\n\n", AMBIGUOUS * 300
    ways = {
        "many documents": (texts, texts * 10),
        "one document": ([whole], [whole * 10]),
        "ambiguous names, in one document": ([names], [names * 10]),
        "ambiguous names, in many": ([AMBIGUOUS] * 50, [AMBIGUOUS] * 500),
    }
    command = [str(arguments.toposift), "parse", "--input-format", "jsonl", "--output-format", "jsonl"]
    for title, sizes in ways.items():
        inputs = [lines_of(each) for each in ([""], *sizes)]
        rounds = [[cpu_seconds(command, lines) for lines in inputs] for _ in range(ROUNDS)]
        print(f"{title}: {statistics.median((ten - idle) / (one - idle) for idle, one, ten in rounds):.1f}")


if __name__ == "__main__":
    main()
