"""What must hold of every board's build."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import cpu, erratum, meters, station
from .cargo import C_LIBRARY_FILE, PROGRAMS, TESTS
from .emulator import Emulator
from .profile import Failure, load
from .texts import REPOSITORY, as_json_lines

LIBRARY_TESTS = ["haversine_kernels", "the_network_equals", "parsing_allocates_nothing", "format_1"]
EARLIER_BOARDS = {"arm64": "pi-4", "armhf": "pi-zero"}
# Invented villages near Sylhet, in the columns of a GeoNames dump.
VILLAGES = [(90_000_001, "Kharpuli", 24.95, 91.7, 3200), (90_000_002, "Dumrakandi Bazar", 25.02, 91.55, 0)]
DUMP = "".join(
    f"{number}\t{name}\t{name}\t\t{lat}\t{lon}\tP\tPPL\tBD\t\t86\t\t\t\t{people}\t\t10\tAsia/Dhaka\t2024-01-01\n"
    for number, name, lat, lon, people in VILLAGES
)
MESSAGES = {"Fire in Lisbon tonight.": 2267057, "Shelters in Chico, California are full.": 5336269}
IN_A_VILLAGE = "Boats are needed in Kharpuli, west of Sylhet."


@dataclass(frozen=True)
class Reference:
    """This machine's programs, and what they and a board's are both given."""

    programs: Path
    corpora: dict[str, list[str]]
    pack: Path | None


def expect(holds: object, emulator: Emulator, claim: str) -> None:
    if not holds:
        raise Failure(f"{emulator}: it is not so that {claim}")
    print(f"ok  {emulator}: {claim}", flush=True)


def of_build(emulator: Emulator, reference: Reference) -> None:
    with tempfile.TemporaryDirectory() as folder:
        packs(emulator, reference, Path(folder))
        watching(emulator, Path(folder))
    budget(emulator, reference)
    if emulator.profile.architecture.debian == "arm64":
        free_of_the_erratum(emulator)
    if cpu.needs(emulator.profile):
        refused_on_an_earlier_cpu(emulator)


def on_cpu(emulator: Emulator, reference: Reference) -> None:
    kernels(emulator)
    verified = subprocess.run(emulator.command("verify"), stdout=subprocess.DEVNULL, check=False)
    expect(verified.returncode == 0, emulator, "the program's networks equal tract's own plan")
    for name, texts in reference.corpora.items():
        same_answers(emulator, reference, name, texts)


def library_tests(emulator: Emulator) -> None:
    for name in LIBRARY_TESTS:
        run = subprocess.run(emulator.command(name, program=TESTS), stdout=subprocess.PIPE, text=True, check=False)
        passed = run.returncode == 0 and " 0 passed" not in run.stdout
        expect(passed, emulator, f"the test {name} passes" + ("" if passed else run.stdout))


def free_of_the_erratum(emulator: Emulator) -> None:
    for name in [*PROGRAMS, C_LIBRARY_FILE]:
        found = "".join(f"\n  at {address:#x}" for address in erratum.sequences(emulator.profile.folder / name))
        expect(not found, emulator, f"{name} has no sequence of Cortex-A53 erratum 843419{found}")


def refused_on_an_earlier_cpu(emulator: Emulator) -> None:
    earlier = Emulator(emulator.profile, load(EARLIER_BOARDS[emulator.profile.architecture.debian]))
    for program in PROGRAMS:
        run = subprocess.run(earlier.command("--version", program=program), capture_output=True, text=True, check=False)
        holds = (run.returncode, run.stderr.strip()) == (2, cpu.refusal(emulator.profile))
        expect(holds, earlier, f"{program} refuses to start, and names the right package")


def packs(emulator: Emulator, reference: Reference, folder: Path) -> None:
    dump, ours, theirs = folder / "BD.txt", folder / "native.pack", folder / "board.pack"
    dump.write_text(DUMP)
    arguments = ["build", str(dump), "--profile", str(emulator.profile.path), "--output"]
    subprocess.check_output([reference.programs / "toposift-gazetteer", *arguments, ours])
    emulator.output(*arguments, theirs, program="toposift-gazetteer")
    expect(ours.read_bytes() == theirs.read_bytes(), emulator, "it builds the same pack as this machine")
    result = json.loads(emulator.output("parse", "--gazetteer", ours, stdin=IN_A_VILLAGE.encode()))
    expect(VILLAGES[0][0] in [answer[-1] for answer in answers(result)], emulator, "it reads this machine's pack")


def watching(emulator: Emulator, folder: Path) -> None:
    stored = station.watch_and_export(emulator, folder, list(MESSAGES))
    found = {message["text"]: message["mentions"][0]["place"]["geonameid"] for message in stored}
    holds = len(stored) == len(MESSAGES) and found == MESSAGES
    expect(holds, emulator, "the station follows a log, serves it, ends on SIGTERM and exports")


def budget(emulator: Emulator, reference: Reference) -> None:
    # Its exit status is left alone, since the memory that it sees is the emulator's.
    run = subprocess.run(emulator.command("bench", "--seconds=0", "--json"), capture_output=True, check=False)
    report = json.loads(run.stdout)
    holds = report["profile"] == emulator.profile.name and report["words_per_second"] > 0
    expect(holds, emulator, "`bench` runs, and the board's profile is the default")
    allowed = next(each["budget_bytes"] for each in report["budgets"] if each["name"] == "memory")
    used = meters.anonymous_bytes(emulator, reference.corpora[REPOSITORY])
    expect(0 < used <= allowed, emulator, f"{used / 1e6:.2f} MB of anonymous memory is within {allowed / 1e6:g} MB")


def kernels(emulator: Emulator) -> None:
    found = json.loads(emulator.output("info", "--json"))[-1]["kernels"]
    has_neon = found["haversine"].endswith("neon") and found["network"].startswith(("arm64", "armv7neon"))
    names = " and ".join(found.values())
    expect(has_neon == emulator.board.has_neon, emulator, f"the right kernels run: {names}")


def answers(result: dict[str, Any]) -> list[tuple[object, ...]]:
    """Each mention's span and labels, and last its place."""

    def place(found: dict[str, Any] | None) -> object:
        return found and (found["geonameid"] or (found["lat"], found["lon"]))

    labels = ("start", "end", "kind", "usage", "type", "match")
    mentions = [(*map(mention.get, labels), place(mention["place"])) for mention in result["mentions"]]
    return [*mentions, ("focus", place(result["focus"]))]


def same_answers(emulator: Emulator, reference: Reference, name: str, texts: list[str]) -> None:
    arguments = meters.PARSE + (["--gazetteer", str(reference.pack)] if reference.pack else [])
    native = [str(reference.programs / "toposift"), *arguments, "--profile", str(emulator.profile.path)]
    lines = as_json_lines(texts)
    ours = subprocess.check_output(native, input=lines).splitlines()
    theirs = emulator.output(*arguments, stdin=lines).splitlines()
    if not len(ours) == len(theirs) == len(texts):
        raise Failure(f"{emulator}: {len(texts)} texts gave {len(theirs)} results, and {len(ours)} on this machine")
    mentions, differences, same_bytes = 0, [], 0
    for number, (our_line, their_line) in enumerate(zip(ours, theirs, strict=True), 1):
        expected, found = answers(json.loads(our_line)), answers(json.loads(their_line))
        mentions += len(expected) - 1
        same_bytes += our_line == their_line
        if found != expected:
            differences.append(f"\n  text {number} has {set(found) - set(expected)} for {set(expected) - set(found)}")
    claim = f"all {mentions:,} mentions in {name} are as on this machine"
    claim += f" ({same_bytes:,} of {len(texts):,} results byte for byte)"
    expect(mentions and not differences, emulator, claim + "".join(differences))
