#!/usr/bin/env python3
"""The scripts in firmware-profiles/ refuse bad input before they start a long build."""

import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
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


if __name__ == "__main__":
    unittest.main()
