#!/usr/bin/env python3
"""Measures the memory that a list of own places adds.

    own_places.py TOPOSIFT [ROWS]

It writes seeded lists of made-up places, parses one sentence with each, and prints the peak resident memory
beyond that of a run with one row. Linux only.
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

SYLLABLES = [consonant + vowel for consonant in "bcdfghjklmnprstvwyz" for vowel in "aeiou"]
KINDS = ["camp", "school", "clinic", "village", "shelter"]
# South, north, west and east.
SPREADS = {"one country": (21, 26, 88, 92), "the world": (-55, 70, -180, 180)}


def write_list(path: Path, rows: int, box: tuple[int, int, int, int]) -> None:
    """Each row has a name of two words, one or two aliases, a kind and a code."""
    rng = random.Random(1)
    south, north, west, east = box

    def word() -> str:
        return "".join(rng.choices(SYLLABLES, k=rng.randint(3, 4))).title()

    with path.open("w") as out:
        out.write("name,latitude,longitude,aliases,kind,code\n")
        for row in range(rows):
            aliases = ";".join(f"{word()} {word()}" for _ in range(rng.randint(1, 2)))
            lat, lon = rng.uniform(south, north), rng.uniform(west, east)
            out.write(f"{word()} {word()},{lat:.5f},{lon:.5f},{aliases},{rng.choice(KINDS)},XX{row:08}\n")


def peak_megabytes(program: str, places: Path, text: Path) -> float:
    child = subprocess.Popen([program, "parse", "--places", places, text], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{program} failed on {places}")
    return usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    program, rows = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 100_000
    with tempfile.TemporaryDirectory() as folder:
        places, text = Path(folder, "places.csv"), Path(folder, "message.txt")
        text.write_text("Floods cut the road from Sylhet to Sunamganj.\n")
        for spread, box in SPREADS.items():
            peaks = []
            for count in (1, rows):
                write_list(places, count, box)
                peaks.append(peak_megabytes(program, places, text))
            print(
                f"{rows:,} rows over {spread}: {peaks[1] - peaks[0]:.1f} MB more than the {peaks[0]:.1f} MB of one row"
            )


if __name__ == "__main__":
    main()
