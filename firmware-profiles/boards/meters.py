"""Measures `toposift parse` from outside the emulator. Counts and sizes carry over to a board; times do not."""

import bisect
import re
import subprocess
import tempfile
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .emulator import Emulator
from .profile import Failure
from .texts import as_json_lines, sample

PARSE = ["parse", "--input-format", "jsonl", "--output-format", "jsonl"]
# Where QEMU is told to keep all the guest's memory, apart from its own.
GUEST = range(1 << 40, (1 << 40) + 0xF000_0000)
GUEST_32_BIT = range(GUEST.start, GUEST.start + (1 << 32))
MEMORY_SAMPLES = 20
# What the sample of `bench` lacks.
OTHER_MESSAGES = [
    "RT @aid: #nepalquake cut the road to Pokhara, 12 km NE of Kathmandoo https://example.org/1 (27.7172, 85.3240)",
    "Inundaciones en la provincia de Córdoba y en la calle Lima",
    "Наводнение в Киеве",
]


@dataclass(frozen=True)
class Cost:
    """Instructions: those of a run with no input, and those that the text adds, by the address of their code."""

    start_up: int
    by_address: Counter[int]
    words: int

    @property
    def a_word(self) -> float:
        return self.by_address.total() / self.words


def with_plugin(emulator: Emulator, source: str, lines: bytes, *more: str, program: str = "toposift") -> list[str]:
    """Parses `lines` on one thread, under the QEMU plugin in this folder, and returns the lines that it wrote."""
    version = re.findall(r"version (\d+)", subprocess.check_output([emulator.qemu, "--version"], text=True))[0]
    with tempfile.TemporaryDirectory() as folder:
        plugin, findings, text = (Path(folder, name) for name in ("plugin.so", "findings", "text"))
        flags = ["-O2", "-shared", "-fPIC", f"-DAPI_VERSION={1 if int(version) < 9 else 2}"]
        subprocess.run(["cc", *flags, Path(__file__).with_name(source), "-o", plugin], check=True)
        text.write_bytes(lines)
        options = ["-plugin", f"{plugin},out={findings}"]
        command = emulator.command(*PARSE, "--threads=1", *more, text, program=program, options=options)
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return findings.read_text().splitlines()


def instructions(emulator: Emulator, texts: list[str]) -> Cost:
    """Reading the input and writing JSON Lines count, and what the kernel does for them does not."""

    def count(lines: bytes) -> Counter[int]:
        counts: Counter[int] = Counter()
        for address, ran in map(str.split, with_plugin(emulator, "count.c", lines)):
            counts[int(address)] += int(ran)
        return counts

    idle, busy = count(b""), count(as_json_lines(texts))
    busy.subtract(idle)
    return Cost(idle.total(), busy, sum(len(text.split()) for text in texts))


def function_finder(program: Path, is_demangled: bool) -> Callable[[int], str]:
    """From an address to the name of the function there."""
    listing = subprocess.check_output(["nm", "-nC" if is_demangled else "-n", "--defined-only", program], text=True)
    # Names with "$" only mark where code of a kind starts, and the low bit of an address means Thumb.
    symbols = [(int(at, 16) & ~1, name) for at, name in re.findall(r"^(\w+) [TtWw] ([^$.].*)", listing, re.MULTILINE)]
    if not symbols:
        raise Failure("this build has no symbols; leave out --no-build")
    return lambda address: symbols[bisect.bisect(symbols, address, key=lambda symbol: symbol[0]) - 1][1]


def by_function(emulator: Emulator, cost: Cost) -> Counter[str]:
    function_at, counts = function_finder(emulator.profile.folder / "toposift", is_demangled=True), Counter[str]()
    for address, ran in cost.by_address.items():
        counts[function_at(address)] += ran
    return counts


def functions_in_use(emulator: Emulator, program: Path) -> list[str]:
    """Those that a run without a home area calls, and then those that one adds, as the linker names them."""
    function_at, lines = function_finder(program, is_demangled=False), as_json_lines(sample() + OTHER_MESSAGES)
    runs = [with_plugin(emulator, "count.c", lines, *more, program=str(program)) for more in [[], ["--near=Sylhet"]]]
    # The plugin lists the code that was reached last first.
    return list(dict.fromkeys(function_at(int(tally.split()[0])) for run in runs for tally in reversed(run)))


def anonymous_bytes(emulator: Emulator, texts: list[str]) -> int:
    """The most that is seen while the text streams through on the profile's threads, and once it is through."""
    is_32_bit = emulator.qemu == "qemu-arm"
    options = ["-B", hex(GUEST.start)] + ([] if is_32_bit else ["-R", hex(len(GUEST))])
    command = emulator.command(*PARSE, options=options)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        feed, results = process.stdin, process.stdout
        assert feed and results
        threading.Thread(target=lambda: (feed.write(as_json_lines(texts)), feed.flush()), daemon=True).start()
        most = 0
        for left in reversed(range(len(texts))):
            if not results.readline():
                raise Failure(f"{emulator} stopped before the end of the text")
            if left % (len(texts) // MEMORY_SAMPLES + 1) == 0:
                most = max(most, anonymous_within(process.pid, GUEST_32_BIT if is_32_bit else GUEST))
        process.communicate()
    return most


def anonymous_within(pid: int, addresses: range) -> int:
    smaps = Path(f"/proc/{pid}/smaps").read_text()
    maps = re.findall(r"^([0-9a-f]+)-.*?^Anonymous: +(\d+) kB", smaps, re.MULTILINE | re.DOTALL)
    return sum(1024 * int(size) for start, size in maps if int(start, 16) in addresses)
