#!/usr/bin/env python3
"""Measures what finding areas adds to a run.

    areas_cost.py TOPOSIFT AREAS.pack TEXTS.jsonl [FLAG...]

It parses the texts with the pack, with a copy that has the same names and no shapes, and with neither, in turns, and
prints the ratios of their CPU times.
"""

import resource
import statistics
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

ROUNDS = 41


def without_shapes(pack: bytes) -> bytes:
    """Renames the section that a reader looks for. docs/formats.md describes the table."""
    (sections,) = struct.unpack_from("<I", pack, 16)
    end = 24 + 20 * sections
    table = pack[24:end].replace(b"areas\0\0\0", b"unread\0\0")
    return pack[:20] + struct.pack("<I", zlib.crc32(pack[:20] + table)) + table + pack[end:]


def cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    binary, pack, *rest = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        names = Path(folder, "names.pack")
        names.write_bytes(without_shapes(Path(pack).read_bytes()))
        stacks = [["--gazetteer", pack], ["--gazetteer", str(names)], []]
        rounds = [[cpu_seconds([binary, "parse", *rest, *stack]) for stack in stacks] for _ in range(ROUNDS)]
    for other, label in [(1, "its names alone"), (2, "no pack")]:
        print(f"{statistics.median(times[0] / times[other] for times in rounds):.3f} times as long as with {label}")


if __name__ == "__main__":
    main()
