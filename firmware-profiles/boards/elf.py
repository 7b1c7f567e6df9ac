"""Reads which parts of a little-endian ELF file are loaded, and where."""

import struct
from dataclasses import dataclass

LOADED, EXECUTABLE = 1, 1


@dataclass(frozen=True)
class Segment:
    address: int
    # In the file. What is only zeroed at start has no bytes there.
    offsets: range
    is_code: bool


def segments(elf: bytes) -> list[Segment]:
    is_64_bit = elf[4] == 2
    table, entry_size, count = struct.unpack_from("<32xQ14xHH" if is_64_bit else "<28xI10xHH", elf)
    found = []
    for entry in range(table, table + count * entry_size, entry_size):
        if is_64_bit:
            kind, flags, offset, address, size = struct.unpack_from("<IIQQ8xQ", elf, entry)
        else:
            kind, offset, address, size, flags = struct.unpack_from("<III4xI4xI", elf, entry)
        if kind == LOADED:
            found.append(Segment(address, range(offset, offset + size), bool(flags & EXECUTABLE)))
    return found
