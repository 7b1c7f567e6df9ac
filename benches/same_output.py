#!/usr/bin/env python3
"""Runs two `toposift` binaries over the same commands, and lists every difference between them.

Each command runs in a fresh folder of inputs. Its exit status, standard output, standard error and the files that it
leaves must agree byte for byte, but for the time of day in Cursor-on-Target events. The exit status is 1 if any differ.
"""

import argparse
import difflib
import gzip
import json
import re
import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1] / "tests"
COMMANDS = Path(__file__).with_suffix(".txt")
MOST_LINES_SHOWN = 8
MOST_CHARACTERS_SHOWN = 200
EVENT_TIME = re.compile(rb' time="([^"]+)" start="([^"]+)" stale="([^"]+)"')

LIMA = "<start>9</start><end>13</end><phrase>Lima</phrase><gaztag><lat>-12.04</lat><lon>-77.03</lon></gaztag>"
SMALL_INPUTS = {
    "note.txt": b"Floods cut the road from Sylhet to Sunamganj. Dutch crews are at Camp Four, 3 km N of Paris.\n",
    "page.txt": b"<p>Fire in <b>Lisbon</b> &amp; Porto</p>\n",
    "latin1.txt": "Smoke over Medellín.\nRain in Lima.\n".encode("latin-1"),
    "utf16.txt": "Smoke over Medellín.\n".encode("utf-16"),
    "empty.txt": b"",
    "own.csv": b"name,lat,lon,aliases\nCamp Four,24.9,91.8,C4\nNowhere,95,0,\n",
    "ignored.txt": b"Sylhet\n",
    "fields.jsonl": b'{"key": "k", "at": 1700000000, "payload": {"text": "Rain in Quito."}}\n',
    "bad.jsonl": b'{"text": "Lima"}\n{"text": 7}\n{"text": \n[]\n{"body": "Quito"}\n\xff\n{"text": "Cusco"}\n',
    "bad.json": b'[{"text": "Lima"}, {"text": "Quito"',
    "bad.csv": b'id,text\n1,Lima\n2\n3,Quito,extra\n4,"Cusco\n',
    "bad.rss": b"<rss><channel><item><title>Lima</title></item><item><title>Quito</item>",
    "bad.postcard": b"\x05abc\x00\xff\xff\x00",
    "bad.toml": b"format_version = 1\nthread = 2\n",
    "gold.xml": f"<a><article><text>Floods in Lima.</text><toponyms><t>{LIMA}</t></toponyms></article></a>".encode(),
    "cut.xml": b"<articles>\n<article><text>",
    "brat/a.txt": b"Canada and Lima",
    "brat/a.ann": b"T1\tLiteral 0 6\tCanada\n#1\tNote T1\t6251999\nT2\tLiteral 10 14\tLima\n#2\tNote T2\t1\n",
    "bad-brat/a.ann": b"T1\tLiteral\n",
    "drifted.xml": f"<a><article><text>No such town.</text><toponyms><t>{LIMA}</t></toponyms></article></a>".encode(),
    "entity.xml": b"<a><article><text>&#0;",
    "off-globe.jsonl": b'{"text": "Lima", "toponyms": [{"start": 0, "end": 4, "lat": 95, "lon": 0}]}\n',
    "bad-gold.jsonl": b'{"id": "a", "text": "Lima", "toponyms": [{"start": 0, "end": 9}]}\n',
}


def corpus(cases: bytes, degrees_off: float, skips_every: int) -> bytes:
    """The short cases as annotated documents, with their places moved north and some left out."""
    lines = []
    for number, line in enumerate(cases.splitlines(), 1):
        case, toponyms = json.loads(line), []
        for expected in case["expect"] if number % skips_every else []:
            name = expected["text"].encode()
            start = case["text"].encode().index(name)
            point = {"lat": expected["lat"] + degrees_off * (number % 4), "lon": expected["lon"]}
            toponyms.append({"start": start, "end": start + len(name), "type": "Literal", **point})
        lines.append(json.dumps({"id": case["id"], "text": case["text"], "source": number % 3, "toponyms": toponyms}))
    return "\n".join(lines).encode()


def inputs() -> dict[str, bytes]:
    samples = [*(TESTS / "feeds/samples").iterdir(), *(TESTS / "data").iterdir()]
    files = {path.name: path.read_bytes() for path in samples if path.is_file()}
    cases = files["cases.jsonl"]
    return {
        **files,
        **SMALL_INPUTS,
        "cut.pack": files["v1.pack"][:-9],
        "station.gpkg": gzip.decompress((TESTS / "station/version-1.gpkg.gz").read_bytes()),
        "gold.jsonl": corpus(cases, degrees_off=0, skips_every=1000),
        "a.jsonl": corpus(cases, degrees_off=0.3, skips_every=7),
        "b.jsonl": corpus(cases, degrees_off=1, skips_every=3),
    }


def commands_on(data: Path) -> Iterator[str]:
    """For the feeds in `feeds/*/`, and the annotated text in `corpora/train/`."""
    feeds, corpora = sorted(data.glob("feeds/*/*")), sorted(data.glob("corpora/train/*.jsonl.gz"))
    if not feeds or not corpora:
        raise SystemExit(f"{data} lacks feeds/*/* or corpora/train/*.jsonl.gz")
    for feed in feeds:
        yield f"parse {shlex.quote(str(feed))} --explain --alternatives 8"
    for output_format in ["table", "geojson", "csv", "kml", "cot", "postcard", "html"]:
        readable = [str(feed) for feed in feeds if feed.suffix in (".cap", ".rss", ".atom", ".txt")]
        yield f"parse {shlex.join(readable)} --output-format {output_format}"
    for gold in corpora:
        yield f"eval {shlex.quote(str(gold))} --json --save-predictions saved.jsonl --errors errors.jsonl"


def without_clock(output: bytes) -> bytes:
    """Gives an event's times that follow from the clock as offsets from it, and keeps those from the input."""

    def masked(event: re.Match[bytes]) -> bytes:
        times = [datetime.fromisoformat(time.decode()) for time in event.groups()]
        now = datetime.now(UTC)
        return b"".join(
            f" [{time - times[0] if abs(time - now) < timedelta(days=2) else time}]".encode() for time in times
        )

    return EVENT_TIME.sub(masked, output)


def run(binary: Path, command: str, files: dict[str, bytes]) -> dict[str, bytes]:
    """All that a command does, by name. One that ends in `< FILE` reads that file as standard input."""
    arguments, _, piped = command.partition(" < ")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        ended = subprocess.run(
            ["toposift", *shlex.split(arguments)],
            executable=binary.resolve(),
            input=files[piped] if piped else b"",
            cwd=folder,
            capture_output=True,
            check=False,
        )
        effects = {"exit status": b"%d" % ended.returncode, "stdout": ended.stdout, "stderr": ended.stderr}
        for path in filter(Path.is_file, folder.rglob("*")):
            effects[f"file {path.relative_to(folder)}"] = path.read_bytes()
    return {name: without_clock(content) for name, content in effects.items()}


def excerpt(old: bytes, new: bytes) -> Iterator[str]:
    """The first lines that differ. Long ones are cut to start just before their first difference."""
    old_lines, new_lines = (content.decode(errors="backslashreplace").split("\n") for content in (old, new))
    for change, old_from, old_to, new_from, new_to in difflib.SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        if change == "equal":
            continue
        removed, added = old_lines[old_from:old_to], new_lines[new_from:new_to]
        pairs = zip("".join(removed[:1]), "".join(added[:1]), strict=False)
        start = max(0, next((at for at, (left, right) in enumerate(pairs) if left != right), 0) - 80)
        for sign, lines in [("-", removed), ("+", added)]:
            for line in lines[: MOST_LINES_SHOWN // 2]:
                yield f"    {sign} {line[start : start + MOST_CHARACTERS_SHOWN]!r}"


def differences(old: dict[str, bytes], new: dict[str, bytes]) -> Iterator[str]:
    for name in sorted(old.keys() | new.keys()):
        if name not in old or name not in new:
            yield f"  {name}: only from the {'old' if name in old else 'new'} binary"
        elif old[name] != new[name]:
            yield f"  {name}:"
            yield from list(excerpt(old[name], new[name]))[:MOST_LINES_SHOWN]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, metavar="OLD_BINARY")
    parser.add_argument("new", type=Path, metavar="NEW_BINARY")
    parser.add_argument("--data", type=Path, metavar="DIR", help="also run on its feeds/*/* and corpora/train/")
    parser.add_argument("--only", default="", metavar="PATTERN", help="run the commands that match this expression")
    arguments = parser.parse_args()

    commands = [line for line in COMMANDS.read_text().splitlines() if line and not line.startswith("#")]
    if arguments.data:
        commands += commands_on(arguments.data.resolve())
    commands = [command for command in commands if re.search(arguments.only, command)]
    if not commands:
        raise SystemExit(f"no command matches {arguments.only!r}")

    files, differing = inputs(), 0
    for command in commands:
        found = list(differences(run(arguments.old, command, files), run(arguments.new, command, files)))
        if found:
            differing += 1
            print(f"toposift {command[:MOST_CHARACTERS_SHOWN]}", *found, sep="\n", flush=True)
    print(f"{differing} of {len(commands)} commands differ")
    raise SystemExit(1 if differing else 0)


if __name__ == "__main__":
    main()
