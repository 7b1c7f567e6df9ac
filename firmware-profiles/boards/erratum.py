"""Finds the instructions that can set off Cortex-A53 erratum 843419, by which a load or a store uses a wrong address.

They are: an ADRP in the last two words of a 4 KiB page; a load or a store that leaves its register alone; at most one
instruction that is no branch; and a load or a store at an unsigned offset from that register.
"""

import struct
from pathlib import Path

from . import elf

PAGE = 4096


def is_adrp(word: int) -> bool:
    return word & 0x9F00_0000 == 0x9000_0000


def is_branch(word: int) -> bool:
    """Conditional; to a register; B and BL; on a comparison or a bit."""
    kinds = [(0xFE00_0000, 0x5400_0000), (0xFE00_0000, 0xD600_0000), (0x7C00_0000, 0x1400_0000)]
    return any(word & mask == bits for mask, bits in [*kinds, (0x7C00_0000, 0x3400_0000)])


def base_register(word: int) -> int:
    return word >> 5 & 31


def can_come_second(word: int, register: int) -> bool:
    """A load or a store of one register, a store of a pair, or ST1, which does not write to `register`."""
    is_vector, loads = bool(word >> 26 & 1), bool(word >> 22 & 1)
    if word & 0x3A00_0000 == 0x3800_0000:
        is_prefetch = word & 0xC0C0_0000 == 0xC080_0000
        loads, writes_back = word >> 22 & 3 != 0 and not is_prefetch, word & 0x0120_0400 == 0x0000_0400
    elif word & 0x3B00_0000 == 0x1800_0000:
        loads, writes_back = True, False
    elif word & 0x3F00_0000 == 0x0800_0000:
        writes_back = False
    elif not loads and (word & 0x3A00_0000 == 0x2800_0000 or is_st1(word)):
        writes_back = bool(word >> 23 & 1)
    else:
        return False
    return not (loads and not is_vector and word & 31 == register or writes_back and base_register(word) == register)


def is_st1(word: int) -> bool:
    of_several = word & 0xBF60_0000 == 0x0C00_0000 and word >> 12 & 15 in (0b0010, 0b0110, 0b0111, 0b1010)
    return of_several or word & 0xBF60_2000 == 0x0D00_0000


def is_sequence(words: tuple[int, ...]) -> bool:
    """`words` are four instructions."""
    first, second, third, fourth = words
    register = first & 31

    def uses_it(word: int) -> bool:
        return word & 0x3B00_0000 == 0x3900_0000 and base_register(word) == register

    is_last_there = uses_it(third) or not is_branch(third) and uses_it(fourth)
    return is_adrp(first) and can_come_second(second, register) and is_last_there


def sequences(program: Path) -> list[int]:
    """The address of each."""
    content, found = program.read_bytes(), []
    for segment in (segment for segment in elf.segments(content) if segment.is_code):
        start, code = segment.address, content[segment.offsets.start : segment.offsets.stop]
        for border in range(start - start % PAGE + PAGE, start + len(code), PAGE):
            for at in (address - start for address in (border - 8, border - 4) if address >= start):
                if is_sequence(struct.unpack("<4I", code[at : at + 16].ljust(16, b"\0"))):
                    found.append(start + at)
    return found
