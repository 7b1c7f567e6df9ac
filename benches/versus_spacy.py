#!/usr/bin/env python3
"""Runs toposift, spaCy's NER and flashgeotext on one text and one core, and measures toposift's start-up and memory.

Needs Linux, and a Python with spacy, en_core_web_sm and flashgeotext. Speeds are in CPU time. toposift's covers its
whole process, with start-up, reading and writing. The others' cover only their work on text that is in memory.
"""

from __future__ import annotations

import argparse
import gzip
import json
import os
import resource
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

ROUNDS = 9
STREAM_BYTES = 100_000_000


def cpu_seconds(command: list[str], lines: bytes) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, input=lines, stdout=subprocess.DEVNULL, check=True)
    return used() - before


def load_peers() -> dict[str, Callable[[list[str]], object]]:
    import spacy
    from flashgeotext.geotext import GeoText

    nlp, keywords = spacy.load("en_core_web_sm", enable=["ner"]), GeoText()
    nlp("The first text in Nepal warms it up.")
    return {
        "spaCy, a text at a time": lambda texts: [nlp(text) for text in texts],
        "spaCy, in batches of 16": lambda texts: list(nlp.pipe(texts, batch_size=16)),
        "flashgeotext": lambda texts: [keywords.extract(text) for text in texts],
    }


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def report_speed(command: list[str], texts: list[str], lines: bytes) -> None:
    """They take turns, as a shared machine's speed drifts. In each round the peers read one share of the texts."""
    peers = load_peers()
    speeds: dict[str, list[float]] = {name: [] for name in ("toposift", *peers)}
    for share in (texts[start::ROUNDS] for start in range(ROUNDS)):
        speeds["toposift"].append(count_words(texts) / cpu_seconds(command, lines))
        for name, read in peers.items():
            started = time.process_time()
            read(share)
            speeds[name].append(count_words(share) / (time.process_time() - started))
    print(f"{count_words(texts):,} words: toposift {statistics.median(speeds['toposift']):,.0f} a second")
    for name in peers:
        ratios = [ours / theirs for ours, theirs in zip(speeds["toposift"], speeds[name], strict=True)]
        print(
            f"{name}: {statistics.median(speeds[name]):,.0f} a second; toposift is {statistics.median(ratios):.2f}",
            f"times as fast ({min(ratios):.2f} to {max(ratios):.2f})",
        )


def read_texts(corpus: Path) -> list[str]:
    with gzip.open(corpus) if corpus.suffix == ".gz" else corpus.open("rb") as file:
        return [json.loads(line)["text"] for line in file]


def first_result_ms(command: list[str]) -> float:
    started = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        assert process.stdin and process.stdout
        process.stdin.write(b'{"text": "Floods cut the road from Sylhet to Sunamganj."}\n')
        process.stdout.read(1)
        elapsed = time.perf_counter() - started
        process.communicate()
    return 1000 * elapsed


def report_memory(command: list[str], lines: bytes) -> None:
    passes = STREAM_BYTES // len(lines) + 1
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        for done in range(1, passes + 1):
            process.stdin.write(lines)
            if done in (max(1, passes // 100), passes // 2, passes):
                status = dict(row.split(":", 1) for row in Path(f"/proc/{process.pid}/status").read_text().splitlines())
                anonymous, peak = (int(status[key].split()[0]) * 1024 / 1e6 for key in ("RssAnon", "VmHWM"))
                print(
                    f"after {done * len(lines) / 1e6:.0f} MB: {anonymous:.1f} MB anonymous, {peak:.1f} MB peak resident"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help='JSON Lines with "text", gzipped or not')
    parser.add_argument("--toposift", default=Path(__file__).parents[1] / "target/release/toposift")
    parser.add_argument("--gazetteer", help="a pack to stack on the world pack")
    parser.add_argument("--memory", action="store_true", help="also stream 100 MB through toposift")
    arguments = parser.parse_args()

    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    texts = [text for corpus in arguments.corpora for text in read_texts(corpus)]
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
    command = [str(arguments.toposift), "parse", "--input-format", "jsonl", "--output-format", "jsonl"]
    command += ["--gazetteer", arguments.gazetteer, "--no-verify"] if arguments.gazetteer else []

    report_speed(command, texts, lines)
    print(f"start to first result: {statistics.median(first_result_ms(command) for _ in range(21)):.1f} ms")
    if arguments.memory:
        report_memory(command, lines)


if __name__ == "__main__":
    main()
