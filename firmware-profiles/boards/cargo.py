"""Cross-compiles the workspace. Profiles with the same target share one build of the dependencies."""

import fcntl
import hashlib
import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import cpu, toolchain
from .profile import ROOT, Profile
from .toolchain import CACHE, write_if_changed

PROGRAMS = ["toposift", "toposift-gazetteer"]
C_LIBRARY = "toposift-c"
C_LIBRARY_FILE = "libtoposift_c.so"
TESTS = "library"
LINKER = Path(__file__).with_name("linker.py")
TARGET_DIR = CACHE / "cross"
# Cargo's profiles: that of the packages, and one that builds in a fraction of the time.
DIST, QUICK = "dist", "quick"
# tract assembles its NEON kernels for every 32-bit ARM, and picks them at run time. Zig ignores its `-mfpu=neon`.
NEON_IN_ASSEMBLY = "#ifdef __ASSEMBLER__\n.fpu neon\n#endif\n"


def wrapper(flags: list[str]) -> Path:
    """A `rustc` for the workspace's own crates. Cargo keeps a build for each such path, so the path tells the flags."""
    script = f"""#!/bin/sh
# Another linker must link again: {hashlib.sha256(LINKER.read_bytes()).hexdigest()}
[ -n "$CARGO_PRIMARY_PACKAGE" ] && case " $* " in
  *" --test "*) exec "$@" {shlex.join(flags)} -Copt-level=0 ;;
  *" --target "*) exec "$@" {shlex.join(flags)} ;;
esac
exec "$@"
"""
    path = write_if_changed(CACHE / f"rustc-{hashlib.sha256(script.encode()).hexdigest()[:8]}", script)
    path.chmod(0o755)
    return path


@contextmanager
def sole_use_of_target_dir() -> Iterator[None]:
    """Another profile's build would put its files in the same place before ours are copied."""
    TARGET_DIR.mkdir(parents=True, exist_ok=True)
    with open(TARGET_DIR / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def keep(built: str, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.unlink(missing_ok=True)
    shutil.copy2(built, copy)


def build(profile: Profile, cargo_profile: str = DIST, with_symbols: bool = False) -> None:
    """Leaves the programs in the profile's folder."""
    flags = [*(f"-Clink-arg={guard}" for guard in cpu.guard(profile)), *(["-Cstrip=none"] if with_symbols else [])]
    build_for_board(profile, cargo_profile, flags, ["--bins", *(f"--package={program}" for program in PROGRAMS)])


def build_tests(profile: Profile) -> None:
    """Leaves the library's tests there. They need none of the programs' crates."""
    features = ["--package=toposift", "--package=toposift-features", "--no-default-features"]
    # Unoptimised, the library would take longer over these tests than the compiler saves.
    optimised = f"--config=profile.{QUICK}.package.toposift.opt-level=1"
    build_for_board(profile, QUICK, [], [f"--test={TESTS}", *features, "--features=toposift/internals", optimised])


def build_for_board(profile: Profile, cargo_profile: str, flags: list[str], arguments: list[str]) -> None:
    flags = [*profile.cpu_flags, "-Clink-self-contained=no", *flags]
    board = {
        "TOPOSIFT_LINK_BOARD": str(profile.path),
        "TOPOSIFT_BOARD_NAME": profile.name,
        "TOPOSIFT_BOARD_PROFILE": profile.path.read_text(encoding="utf-8-sig"),
    }
    with sole_use_of_target_dir():
        for message in run_cargo(profile.target, flags, [f"--profile={cargo_profile}", *arguments], board):
            if message.get("executable"):
                keep(message["executable"], profile.folder / message["target"]["name"])


def build_c_library(profile: Profile, cargo_profile: str = DIST) -> None:
    """Leaves the static and the shared library there, as Cargo names them. They suit any board of the architecture."""
    arguments = [f"--profile={cargo_profile}", f"--package={C_LIBRARY}"]
    with sole_use_of_target_dir():
        for message in run_cargo(profile.architecture.glibc_target, [], arguments, {}):
            if "staticlib" in message.get("target", {}).get("kind", []):
                for file in message.get("filenames", []):
                    keep(file, profile.folder / Path(file).name)


def build_native() -> Path:
    """Builds the programs for this machine, and returns their folder."""
    command = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics"]
    messages = map(json.loads, subprocess.check_output(command, cwd=ROOT).splitlines())
    return next(Path(message["executable"]).parent for message in messages if message.get("executable"))


def cross_environment(target: str, flags: list[str]) -> dict[str, str]:
    """For `cargo-zigbuild`. `flags` are for `rustc`, on the workspace's own crates."""
    rust = toolchain.rust(target)
    environment = os.environ | rust.environment | toolchain.ZIG_ENVIRONMENT
    environment |= {
        "CARGO_TARGET_DIR": str(TARGET_DIR),
        "CARGO_ZIGBUILD_PYTHON_PATH": str(toolchain.zig() / "python"),
        "CARGO_ZIGBUILD_CACHE_DIR": str(CACHE / "zigbuild"),
        "RUSTC_WORKSPACE_WRAPPER": str(wrapper([*rust.rustc_flags, f"-Clinker={LINKER}", *flags])),
        "TOPOSIFT_LINK_TARGET": target,
    }
    if target.startswith("arm-"):
        header = write_if_changed(CACHE / "neon-in-assembly.h", NEON_IN_ASSEMBLY)
        environment[f"CFLAGS_{target.replace('-', '_')}"] = shlex.join(["-include", str(header)])
        environment["CC_SHELL_ESCAPED_FLAGS"] = "1"
    return environment


def run_cargo(target: str, flags: list[str], arguments: list[str], variables: dict[str, str]) -> list[dict[str, Any]]:
    """Returns Cargo's messages."""
    command = [str(toolchain.zig() / "cargo-zigbuild"), "zigbuild", "--locked", "--target", target]
    command += [*toolchain.rust(target).cargo_flags, "--message-format=json-render-diagnostics", *arguments]
    output = subprocess.check_output(command, cwd=ROOT, env=cross_environment(target, flags) | variables)
    return [json.loads(line) for line in output.splitlines()]
