"""Compares toposift's reading of MGRS references with GeographicLib's GeoConvert, which must be on the PATH.

Half are the references of random points. Half have random letters, so that most name no real square and both
programs should refuse them.
"""

import argparse
import json
import math
import random
import subprocess
import sys

TOLERANCE_M = 0.2
METRES_A_DEGREE = 111_320


def run(command: list[str], lines: list[str]) -> list[str]:
    # GeoConvert exits with 1 if it refused any line.
    done = subprocess.run(command, input="\n".join(lines) + "\n", stdout=subprocess.PIPE, text=True, check=False)
    return done.stdout.splitlines()


def references(count: int) -> list[str]:
    chance = random.Random(1)
    found: list[str] = []
    for precision in range(-3, 1):
        points = [f"{chance.uniform(-79.99, 83.99):.7f} {chance.uniform(-180, 180):.7f}" for _ in range(count // 8)]
        found += run(["GeoConvert", "-m", "-p", str(precision)], points)
    for _ in range(count // 2):
        square = chance.choice("CDEFGHJKLMNPQRSTUVWX") + "".join(chance.choices("ABCDEFGHIJKLMNOPQRSTUVWXYZ", k=2))
        found.append(f"{chance.randint(1, 61):02}{square}{chance.randrange(10**8):08}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--toposift", default="target/release/toposift")
    parser.add_argument("--count", type=int, default=100_000)
    arguments = parser.parse_args()
    grids = references(arguments.count)
    theirs = run(["GeoConvert", "-p", "4"], grids)
    texts = [f"{grid[:3]} {grid[3:5]} {grid[5:]}" for grid in grids]
    ours = run([arguments.toposift, "parse", "--input-format", "lines", "--output-format", "jsonl"], texts)

    worst_m, read, disagreements = 0.0, 0, 0
    for grid, expected, line in zip(grids, theirs, ours, strict=True):
        places = [mention["place"] for mention in json.loads(line)["mentions"] if mention["kind"] == "coordinate"]
        agrees = expected.startswith("ERROR") != bool(places)
        if agrees and places:
            lat, lon = map(float, expected.split())
            east = ((places[0]["lon"] - lon + 180) % 360 - 180) * math.cos(math.radians(lat))
            metres = math.hypot(places[0]["lat"] - lat, east) * METRES_A_DEGREE
            worst_m, read, agrees = max(worst_m, metres), read + 1, metres <= TOLERANCE_M
        if not agrees:
            disagreements += 1
            print(f"{grid}: GeoConvert gives {expected}, toposift {places}")
    print(f"{len(grids)} references, {read} read by both, at most {worst_m:.2f} m apart; {disagreements} disagreements")
    sys.exit(disagreements > 0)


if __name__ == "__main__":
    main()
