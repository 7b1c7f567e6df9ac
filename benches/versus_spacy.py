#!/usr/bin/env python3
"""Runs toposift and spaCy's NER on the same text and the same core, and measures toposift's start-up and memory.

Needs Linux, and a Python with spacy and en_core_web_sm. Speeds are in CPU time. toposift's covers its whole process,
with start-up, reading and writing; spaCy's covers only its batched NER.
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
from pathlib import Path

STREAM_BYTES = 100_000_000


def cpu_seconds(command: list[str], lines: bytes) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run(command, input=lines, stdout=subprocess.DEVNULL, check=True)
    return used() - before


def spacy_seconds(texts: list[str]) -> float:
    import spacy

    nlp = spacy.load("en_core_web_sm", enable=["ner"])
    nlp(texts[0])
    started = time.process_time()
    for _ in nlp.pipe(texts, batch_size=16):
        pass
    return time.process_time() - started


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
    parser.add_argument("corpus", type=Path, help='JSON Lines with "text", gzipped or not')
    parser.add_argument("--toposift", default=Path(__file__).parents[1] / "target/release/toposift")
    parser.add_argument("--gazetteer", help="a pack to stack on the world pack")
    parser.add_argument("--memory", action="store_true", help="also stream 100 MB through toposift")
    arguments = parser.parse_args()

    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with gzip.open(arguments.corpus) if arguments.corpus.suffix == ".gz" else arguments.corpus.open("rb") as file:
        texts = [json.loads(line)["text"] for line in file]
    words = sum(len(text.split()) for text in texts)
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
    command = [str(arguments.toposift), "parse", "--input-format", "jsonl", "--output-format", "jsonl"]
    command += ["--gazetteer", arguments.gazetteer, "--no-verify"] if arguments.gazetteer else []

    ours = words / statistics.median(cpu_seconds(command, lines) for _ in range(9))
    theirs = words / spacy_seconds(texts)
    print(f"{words:,} words: toposift {ours:,.0f} a second, spaCy {theirs:,.0f}, ratio {ours / theirs:.1f}")
    print(f"start to first result: {statistics.median(first_result_ms(command) for _ in range(21)):.1f} ms")
    if arguments.memory:
        report_memory(command, lines)


if __name__ == "__main__":
    main()
