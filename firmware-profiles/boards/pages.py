"""Counts the pages of its own file that a cold start touches. On a board, each may be a read from the SD card."""

import re
import struct
from collections import Counter

from . import elf, meters
from .emulator import Emulator
from .texts import as_json_lines

PAGE = 4096
MESSAGES = 100
# As in docs/formats.md.
CONTAINER = re.compile(rb"TOPOSIFT(GAZT|MODL)\x01\0\0\0")
CONTENTS = {b"GAZT": "pack", b"MODL": "model"}
HEADER_BYTES, ENTRY_BYTES = 24, 20


def sections(program: bytes) -> dict[str, range]:
    """Where the file has each section of the built-in pack and model."""
    found = {}
    for container in CONTAINER.finditer(program):
        (count,), table = struct.unpack_from("<I", program, container.end()), container.start() + HEADER_BYTES
        start = table + count * ENTRY_BYTES
        for name, size in struct.iter_unpack("<8sQ4x", program[table:start]):
            found[f"{CONTENTS[container[1]]} {name.rstrip(bytes(1)).decode()}"] = range(start, start + size)
            start += size
    return found


def by_part(program: bytes, pages: list[int]) -> Counter[str]:
    """Anonymous pages are left out."""
    built_in, counts = sections(program), Counter[str]()
    for segment in elf.segments(program):
        for offset in (page * PAGE - segment.address + segment.offsets.start for page in pages):
            if segment.offsets.start - PAGE < offset < segment.offsets.stop:
                parts = (name for name, offsets in built_in.items() if offset in offsets)
                counts[next(parts, "code" if segment.is_code else "other data")] += 1
    return counts


def touched(emulator: Emulator, texts: list[str]) -> Counter[str]:
    """By start-up and the first `MESSAGES` of `texts`."""
    pages = meters.with_plugin(emulator, "pages.c", as_json_lines(texts[:MESSAGES]))
    return by_part((emulator.profile.folder / "toposift").read_bytes(), [int(page) for page in pages])
