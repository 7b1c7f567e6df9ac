#!/usr/bin/env python3
"""The scripts in firmware-profiles/ refuse bad input before a long build, and their checks of a program can fail."""

import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "firmware-profiles"))

from boards import erratum  # noqa: E402

PROFILE = (ROOT / "tests/data/v1-profile.toml").read_text()


class Refusals(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_refuses(self, command, cause):
        script, *arguments = command.split()
        command = [ROOT / "firmware-profiles" / script, *arguments]
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual((run.returncode, run.stdout), (2, ""), run.stderr)
        self.assertIn(cause, run.stderr)

    def test_a_faulty_profile(self):
        for right, wrong, cause in [
            ("threads", "thread", "board.toml: unknown key `thread`, expected threads"),
            ("cpu_flags", "cpuflags", "unknown key `build.cpuflags`, expected build.cpu_flags"),
            ("format_version = 1", "format_version = 2", "expected format_version = 1"),
            ("aarch64-unknown", "mips-unknown", "build.target must be one of"),
            ('["-Ctarget-cpu=cortex-a53"]', "5", "must be a list of strings"),
            ('"1GB"', "1GB", "line 4"),
        ]:
            (self.folder / "board.toml").write_text(PROFILE.replace(right, wrong))
            self.assert_refuses("build board.toml", cause)

    def test_a_board_that_is_unknown_or_not_built(self):
        self.assert_refuses("build pi-9", "neither a file nor one of pi-2, pi-4")
        self.assert_refuses("check pi-zero --also-on pi-5", "cannot run on the CPU of pi-5")
        (self.folder / "never-built.toml").write_text("\ufeff" + PROFILE, newline="\r\n")
        self.assert_refuses("run never-built.toml --help", "make it with firmware-profiles/build")

    def test_a_faulty_text(self):
        (self.folder / "in.jsonl").write_text('{"text": "Lisbon"}\n\n{"text": 7}\n')
        self.assert_refuses("measure --text in.jsonl", "in.jsonl:3: expected a JSON object")
        (self.folder / "in.gz").write_text("not gzip")
        self.assert_refuses("check --text in.gz", "in.gz: Not a gzipped file")


class Erratum(unittest.TestCase):
    # adrp x0; str x2, [x3]; ldr x1, [x0, #8]; ldr x0, [x3]; nop; b
    ADRP, STORE, LOAD_FROM_PAGE, LOAD_INTO_X0, NOP, BRANCH = (
        0x9000_0000,
        0xF900_0062,
        0xF940_0401,
        0xF940_0060,
        0xD503_201F,
        0x1400_0002,
    )

    def found(self, address, *words):
        """In a program whose only segment has these words at this address."""
        header = b"\x7fELF\x02".ljust(32, b"\0") + struct.pack("<Q14xHH6x", 64, 56, 1)
        segment = struct.pack("<IIQQQQQQ", 1, 5, 120, address, address, 4 * len(words), 4 * len(words), 4)
        with tempfile.NamedTemporaryFile() as program:
            Path(program.name).write_bytes(header + segment + struct.pack(f"<{len(words)}I", *words))
            return erratum.sequences(Path(program.name))

    def test_both_lengths_are_found_in_the_last_two_words_of_a_page(self):
        self.assertEqual(self.found(0x1FF8, self.ADRP, self.STORE, self.LOAD_FROM_PAGE), [0x1FF8])
        self.assertEqual(self.found(0x1FFC, self.ADRP, self.STORE, self.NOP, self.LOAD_FROM_PAGE), [0x1FFC])

    def test_what_differs_in_one_respect_is_not(self):
        self.assertEqual(self.found(0x1FF4, self.ADRP, self.STORE, self.NOP, self.LOAD_FROM_PAGE), [])
        for middle in [(self.STORE, self.BRANCH), (self.LOAD_INTO_X0,), (self.NOP,)]:
            self.assertEqual(self.found(0x1FF8, self.ADRP, *middle, self.LOAD_FROM_PAGE), [])


if __name__ == "__main__":
    unittest.main()
