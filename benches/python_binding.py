#!/usr/bin/env python3
"""Runs the Python package and the command line in turns on one text, and times the package's start-up.

Needs a Python with a release build of the package. The command line's time covers its whole process, from JSON Lines to
JSON Lines. The package's covers making a geoparser and parsing texts that are in memory.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import toposift
from versus_spacy import count_words, cpu_seconds, read_texts

ROUNDS = 21
START_UP = """
import time
started = time.perf_counter()
import toposift
assert toposift.parse("Floods in Sylhet").mentions[0].place.country == "BD"
print(time.perf_counter() - started)
"""


def keep(texts: list[str], threads: int = 1) -> object:
    return list(toposift.Geoparser().parse_many(texts, threads=threads))


def read_places(texts: list[str]) -> object:
    mentions = (mention for result in toposift.Geoparser().parse_many(texts) for mention in result.mentions)
    return [(each.start, each.end, place.lat, place.lon) for each in mentions if (place := each.place)]


def seconds(work: Callable[[], object], clock: Callable[[], float]) -> float:
    started = clock()
    work()
    return clock() - started


def spread(values: list[float], form: str) -> str:
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help='JSON Lines with "text", gzipped or not')
    parser.add_argument("--toposift", default=Path(__file__).parents[1] / "target/release/toposift")
    parser.add_argument("--repeat", type=int, default=1, help="go through the text so many times in each round")
    arguments = parser.parse_args()

    texts = [text for corpus in arguments.corpora for text in read_texts(corpus)] * arguments.repeat
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
    command = [str(arguments.toposift), "parse", "--input-format", "jsonl", "--output-format", "jsonl"]
    ways = {"keeping the results": lambda: keep(texts), "reading each mention's place": lambda: read_places(texts)}
    print(f"{count_words(texts):,} words")
    for name, work in ways.items():
        shares = [cpu_seconds(command, lines) / seconds(work, time.process_time) for _ in range(ROUNDS)]
        print(f"parse_many, {name}: {spread(shares, '.0%')} of the command line's speed, in CPU time")

    def by_the_clock(threads: int) -> float:
        return seconds(lambda: keep(texts, threads), time.perf_counter)

    gains = [by_the_clock(1) / by_the_clock(2) for _ in range(ROUNDS)]
    print(f"two threads: {spread(gains, '.2f')} times as fast as one, by the clock")
    starts = [1000 * float(subprocess.check_output([sys.executable, "-I", "-c", START_UP])) for _ in range(ROUNDS)]
    print(f"import to the first result: {spread(starts, '.1f')} ms, by the clock")


if __name__ == "__main__":
    main()
