#!/usr/bin/env python3
"""Times `toposift parse` on one thread and on several, by the clock, so it needs a machine that is otherwise idle.

It also times as many separate processes, each on its share of the text. They share nothing but the machine, so their
gain is the most that threads could have.
"""

import argparse
import gzip
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def seconds(commands: list[list[str]]) -> tuple[float, float]:
    """By the clock and in CPU time, for all the commands side by side."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    for process in [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]:
        if process.wait() != 0:
            raise SystemExit(f"{process.args!r} failed")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - started, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help='JSON Lines with "text", gzipped or not')
    parser.add_argument("--toposift", default=Path(__file__).parents[1] / "target/release/toposift")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--megabytes", type=float, default=20, help="the corpus is repeated up to this size")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()

    corpus, threads = arguments.corpus.read_bytes(), arguments.threads
    corpus = (gzip.decompress(corpus) if arguments.corpus.suffix == ".gz" else corpus).rstrip() + b"\n"
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as share:
        share.write(corpus * max(1, round(arguments.megabytes * 1e6 / threads / len(corpus))))
        share.flush()
        parse, whole = [str(arguments.toposift), "parse"], [share.name] * threads
        ways = {
            "one thread": [[*parse, *whole, "--threads=1"]],
            f"{threads} threads": [[*parse, *whole, f"--threads={threads}"]],
            f"{threads} processes": [[*parse, share.name, "--threads=1"]] * threads,
        }
        rounds = [[seconds(commands) for commands in ways.values()] for _ in range(arguments.rounds)]

    for at, name in enumerate(ways):
        gains = [each[0][0] / each[at][0] for each in rounds]
        clock = statistics.median(each[at][0] for each in rounds)
        work = statistics.median(each[at][1] / each[0][1] for each in rounds)
        busy = statistics.median(each[at][1] / each[at][0] for each in rounds)
        print(
            f"{name:12} {clock:6.2f} s: {statistics.median(gains):.2f} times as fast ({min(gains):.2f} to",
            f"{max(gains):.2f}), with {work:.3f} times the CPU time and {busy:.2f} cores busy",
        )


if __name__ == "__main__":
    main()
