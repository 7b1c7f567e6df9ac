"""Compiles C programs against a board's packaged library, and runs them under emulation."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import toolchain
from .emulator import Emulator
from .profile import ROOT, Failure, Profile, load

LINKINGS = ["shared", "static"]


def glibc_folder(profile: Profile) -> Path:
    folder = Path("/usr", profile.architecture.multiarch)
    if not (folder / "lib/libc.so.6").exists():
        raise Failure(f"{folder} has no glibc; on Debian it is in libc6-{profile.architecture.debian}-cross")
    return folder


def with_glibc(emulator: Emulator) -> Emulator:
    """Debian's 32-bit glibc needs ARMv7, unlike that of Raspberry Pi OS."""
    return Emulator(emulator.profile, load("pi-2")) if emulator.qemu == "qemu-arm" else emulator


@dataclass(frozen=True)
class Installed:
    emulator: Emulator
    prefix: Path

    @property
    def libraries(self) -> Path:
        return self.prefix / "lib" / self.emulator.profile.architecture.multiarch

    def compile(self, source: Path, linking: str) -> Path:
        environment = os.environ | toolchain.ZIG_ENVIRONMENT | {"PKG_CONFIG_PATH": str(self.libraries / "pkgconfig")}
        query = ["pkg-config", "--cflags", "--libs", "--static", "toposift"]
        flags = shlex.split(subprocess.check_output(query, env=environment, text=True))
        if linking == "static":
            # GCC would bring the unwinder unasked.
            flags = [str(self.libraries / "libtoposift.a") if flag == "-ltoposift" else flag for flag in flags]
            flags += ["-lunwind"]
        program = self.prefix.parent / f"{source.stem}-{linking}"
        target = f"--target={self.emulator.profile.architecture.multiarch}.{toolchain.GLIBC_VERSION}"
        # Zig's stubs of a 32-bit glibc put all its variables at one address, which breaks a program that is not PIC.
        compiler = [str(toolchain.zig() / "python"), "-m", "ziglang", "cc", "-O1", "-s", "-fPIC", "-pie", target]
        subprocess.run([*compiler, source, *flags, "-o", program], env=environment, check=True)
        return program

    def run(self, source: str, linking: str, stdin: str = "") -> str:
        """`source` is in bindings/c. It runs among the tests' data."""
        program = self.compile(ROOT / "bindings/c" / source, linking)
        options = ["-L", str(glibc_folder(self.emulator.profile)), "-E", f"LD_LIBRARY_PATH={self.libraries}"]
        command = self.emulator.command(program=str(program), options=options)
        return subprocess.check_output(command, input=stdin, cwd=ROOT / "tests/data", encoding="utf-8")


def as_the_example_prints(json_lines: bytes) -> list[str]:
    """What bindings/c/examples/places.c should make of the texts of these results."""
    rows = []
    for number, line in enumerate(json_lines.splitlines(), 1):
        is_anchor = False
        for mention in json.loads(line)["mentions"]:
            place = mention["place"]
            if place and mention["usage"] == "literal" and not is_anchor:
                point = f"{place['lat']:.5f}\t{place['lon']:.5f}"
                rows.append(f"{number}\t{mention['text']}\t{point}\t{place['geonameid'] or 0}")
            is_anchor = mention["kind"] == "offset"
    return rows
