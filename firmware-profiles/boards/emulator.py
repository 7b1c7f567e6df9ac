"""Runs a board's programs under qemu-user."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .profile import Failure, Profile


class Emulator:
    def __init__(self, profile: Profile, cpu_of: Profile | None = None) -> None:
        """For the build of `profile`, on its own CPU or on that of another board."""
        self.profile, self.board = profile, cpu_of or profile
        self.qemu = profile.architecture.emulator
        if not shutil.which(self.qemu):
            raise Failure(f"{self.qemu} is not installed; on Debian it is in qemu-user")
        if self.board.architecture.emulator != self.qemu:
            raise Failure(f"the build for {profile.name} cannot run on the CPU of {self.board.name}")

    def __str__(self) -> str:
        return f"{self.profile.name} on an emulated {self.board.emulator_cpu}"

    def command(self, *arguments: str | Path, program: str = "toposift", options: Sequence[str] = ()) -> list[str]:
        path = self.profile.folder / program
        if not path.exists():
            raise Failure(f"{path} is not there yet; make it with firmware-profiles/build")
        settings = [word for name, value in self.board.emulator_env.items() for word in ("-E", f"{name}={value}")]
        return [self.qemu, "-cpu", self.board.emulator_cpu, *settings, *options, str(path), *map(str, arguments)]

    def output(self, *arguments: str | Path, program: str = "toposift", stdin: bytes = b"") -> bytes:
        return subprocess.check_output(self.command(*arguments, program=program), input=stdin)
