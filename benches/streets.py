#!/usr/bin/env python3
"""What a pack of streets costs: the time to parse a feed with it and without, and the building of a large extract.

    benches/streets.py parse TOPOSIFT PACK FEED.jsonl.gz LAT,LON,KM
    benches/streets.py build TOPOSIFT_GAZETTEER CITY.osm.pbf [--megabytes 500]

`build` makes its extract of copies of the city, side by side, and needs osmium-tool for that.
"""

import argparse
import gzip
import json
import os
import statistics
import subprocess
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

ROUNDS = 9
LINES = 60_000
TILES_A_ROW = 32
TILE_NANODEGREES = 400_000_000
IDS_A_TILE = 10_000_000


def usage_of(command: list[str]) -> tuple[float, float]:
    """CPU seconds, and peak resident megabytes."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def parse(arguments: argparse.Namespace, folder: Path) -> None:
    with gzip.open(arguments.feed, "rt", encoding="utf-8") as feed:
        texts = [json.loads(line)["text"] for line in feed]
    log = folder / "feed.log"
    log.write_text("".join(f"{texts[number % len(texts)]}\n" for number in range(LINES)), encoding="utf-8")
    plain = [arguments.toposift, "parse", str(log), "--input-format", "lines", "-j", "1", f"--near={arguments.home}"]
    rounds = [(usage_of(plain)[0], usage_of([*plain, "--gazetteer", arguments.pack])[0]) for _ in range(ROUNDS)]
    without, with_pack = (statistics.median(seconds) * 1e6 / LINES for seconds in zip(*rounds, strict=True))
    ratio = statistics.median(later / earlier for earlier, later in rounds)
    print(f"{without:.1f} µs a line without the pack, {with_pack:.1f} with it; {ratio:.2f} times as long")


def varint(number: int) -> bytes:
    number %= 1 << 64
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def field(number: int, value: int | bytes) -> bytes:
    """One field of a protobuf message."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def read_varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, and the offset after it."""
    end = next(place for place in range(at, len(data)) if data[place] < 0x80) + 1
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(data[at:end])), end


def blocks(extract: bytes) -> Iterator[bytes]:
    """The blocks of an uncompressed extract, as osmium writes it. The first is its header."""
    at = 0
    while at < len(extract):
        header_length = int.from_bytes(extract[at : at + 4])
        at += 4 + header_length
        length, start = read_varint(extract, at + 1)
        yield extract[start : start + length]
        at = start + length


def blob(kind: bytes, block: bytes) -> bytes:
    packed = field(2, len(block)) + field(3, zlib.compress(block))
    header = field(1, kind) + field(3, len(packed))
    return len(header).to_bytes(4) + header + packed


def write_tiles(city: Path, megabytes: int, path: Path) -> None:
    """Each copy gets ids of its own, and its blocks an offset in latitude and longitude."""
    with path.open("wb") as tiles:
        tile = 0
        while tiles.tell() < megabytes * 1e6:
            renumber = ["osmium", "renumber", str(city), f"--start-id={tile * IDS_A_TILE + 1}", "--output=-"]
            plain = [*renumber, "--output-format=pbf,pbf_compression=none"]
            header, *data = blocks(subprocess.run(plain, stdout=subprocess.PIPE, check=True).stdout)
            row, column = divmod(tile, TILES_A_ROW)
            offsets = field(19, -row * TILE_NANODEGREES) + field(20, column * TILE_NANODEGREES)
            tiles.write(b"" if tile else blob(b"OSMHeader", header))
            tiles.writelines(blob(b"OSMData", block + offsets) for block in data)
            tile += 1


def build(arguments: argparse.Namespace, folder: Path) -> None:
    extract, pack = folder / "tiles.osm.pbf", folder / "tiles.pack"
    write_tiles(arguments.city, arguments.megabytes, extract)
    started = time.monotonic()
    cpu_seconds, megabytes = usage_of([arguments.builder, "build", str(extract), "-o", str(pack)])
    sizes = f"{extract.stat().st_size / 1e6:.0f} MB to a pack of {pack.stat().st_size / 1e6:.0f} MB"
    print(f"{sizes} in {time.monotonic() - started:.0f} s, with {cpu_seconds:.0f} s of CPU and {megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    parsing, building = commands.add_parser("parse"), commands.add_parser("build")
    for name in ("toposift", "pack", "feed", "home"):
        parsing.add_argument(name)
    parsing.set_defaults(run=parse)
    building.add_argument("builder")
    building.add_argument("city", type=Path)
    building.add_argument("--megabytes", type=int, default=500)
    building.set_defaults(run=build)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        arguments.run(arguments, Path(folder))


if __name__ == "__main__":
    main()
