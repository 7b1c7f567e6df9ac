"""Finds a profile, and reads the part of it that says how to build."""

import difflib
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent
ROOT = FOLDER.parent
FORMAT_VERSION = 1
# It has every key that there is.
FULL_PROFILE = FOLDER / "pi-zero.toml"


class Failure(Exception):
    """An error that is told to the user without a traceback."""


@dataclass(frozen=True)
class Architecture:
    debian: str
    emulator: str
    # A library must use the C library of the program that links it, which on a Pi is glibc.
    glibc_target: str
    multiarch: str


ARCHITECTURES = {
    "aarch64-unknown-linux-musl": Architecture(
        "arm64", "qemu-aarch64", "aarch64-unknown-linux-gnu", "aarch64-linux-gnu"
    ),
    "arm-unknown-linux-musleabihf": Architecture(
        "armhf", "qemu-arm", "arm-unknown-linux-gnueabihf", "arm-linux-gnueabihf"
    ),
}


@dataclass(frozen=True)
class Profile:
    path: Path
    target: str
    cpu_flags: list[str]
    emulator_cpu: str
    emulator_env: dict[str, str]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def architecture(self) -> Architecture:
        return ARCHITECTURES[self.target]

    @property
    def has_neon(self) -> bool:
        return self.target.startswith("aarch64") or self.emulator_env.get("TRACT_CPU_ARM32_NEON") == "true"

    @property
    def folder(self) -> Path:
        """Where its programs and packages go."""
        return ROOT / "target" / "boards" / self.name


def names() -> list[str]:
    """The boards in this folder, which also holds the station's configuration."""
    return sorted(path.stem for path in FOLDER.glob("*.toml") if path.name != "station.toml")


def load(name_or_file: str) -> Profile:
    path = FOLDER / f"{name_or_file}.toml" if name_or_file in names() else Path(name_or_file).resolve()
    if not path.is_file():
        raise Failure(f"{name_or_file} is neither a file nor one of {', '.join(names())}")
    try:
        return read(path)
    except (Failure, OSError, ValueError) as error:
        raise Failure(f"{path}: {error}") from error


def keys(document: dict[str, object]) -> list[str]:
    tables = {name: table for name, table in document.items() if isinstance(table, dict)}
    return [*document, *(f"{name}.{key}" for name, table in tables.items() for key in table)]


def read(path: Path) -> Profile:
    """Leaves the values outside `[build]` to toposift itself, which `build` runs before it writes a package."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", path.stem):
        raise Failure("the file's name goes into a Debian version, so it must be of a-z, 0-9, '.' and '-'")
    document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    known = keys(tomllib.loads(FULL_PROFILE.read_text(encoding="utf-8")))
    for key in keys(document):
        if key not in known:
            expected = difflib.get_close_matches(key, known, n=1) or known
            raise Failure(f"unknown key `{key}`, expected {' or '.join(expected)}")
    if document.get("format_version") != FORMAT_VERSION:
        raise Failure(f"expected format_version = {FORMAT_VERSION}")
    build = document.get("build")
    if not isinstance(build, dict):
        raise Failure("it has no [build] table")
    target, cpu = build.get("target"), build.get("emulator_cpu")
    flags, environment = build.get("cpu_flags", []), build.get("emulator_env", {})
    if not isinstance(target, str) or target not in ARCHITECTURES:
        raise Failure(f"build.target must be one of {', '.join(ARCHITECTURES)}")
    if not isinstance(cpu, str):
        raise Failure('build.emulator_cpu must name a CPU of QEMU, such as "cortex-a53"')
    if not isinstance(flags, list) or not all(isinstance(flag, str) for flag in flags):
        raise Failure("build.cpu_flags must be a list of strings")
    if not isinstance(environment, dict) or not all(isinstance(value, str) for value in environment.values()):
        raise Failure("build.emulator_env must be a table of strings")
    return Profile(path, target, flags, cpu, environment)
