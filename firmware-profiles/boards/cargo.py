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

from . import toolchain
from .profile import ROOT, Profile
from .toolchain import CACHE, write_if_changed

PROGRAMS = ["toposift", "toposift-gazetteer"]
C_LIBRARY = "toposift-c"
TESTS = "library"
TARGET_DIR = CACHE / "cross"
# Cargo compiles the benchmarks' crates for any test, though none of these runs.
UNUSED_CRATES = ["criterion", "criterion-plot", "regex-automata", "regex-syntax"]
# tract assembles its NEON kernels for every 32-bit ARM, and picks them at run time. Zig ignores its `-mfpu=neon`.
NEON_IN_ASSEMBLY = "#ifdef __ASSEMBLER__\n.fpu neon\n#endif\n"


def wrapper(profile: Profile, flags: list[str]) -> Path:
    """A `rustc` for the workspace's own crates. Cargo keeps a build for each such path, so the path tells the flags."""
    script = f"""#!/bin/sh
[ -n "$CARGO_PRIMARY_PACKAGE" ] && case " $* " in
  *" --test "*) exec "$@" {shlex.join(flags)} -Copt-level=0 ;;
  *" --target "*) exec "$@" {shlex.join(flags)} ;;
esac
exec "$@"
"""
    path = write_if_changed(profile.folder / f"rustc-{hashlib.sha256(script.encode()).hexdigest()[:8]}", script)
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
    copy.unlink(missing_ok=True)
    shutil.copy2(built, copy)


def build(profile: Profile, with_tests: bool = False, with_symbols: bool = False) -> None:
    """Leaves the programs, and the library's tests if asked, in the profile's folder."""
    flags = ["-Clink-self-contained=no", *(["-Cstrip=none"] if with_symbols else [])]
    arguments = ["--bins", *(f"--package={program}" for program in PROGRAMS)]
    arguments += [f"--config=profile.release.package.{crate}.opt-level=0" for crate in UNUSED_CRATES]
    arguments += [f"--test={TESTS}", "--features=toposift/internals"] if with_tests else []
    with sole_use_of_target_dir():
        for message in run_cargo(profile, profile.target, flags, arguments):
            if message.get("executable"):
                keep(message["executable"], profile.folder / message["target"]["name"])


def build_c_library(profile: Profile) -> None:
    """Leaves the static and the shared library in the profile's folder, as Cargo names them."""
    with sole_use_of_target_dir():
        for message in run_cargo(profile, profile.architecture.glibc_target, [], [f"--package={C_LIBRARY}"]):
            if "staticlib" in message.get("target", {}).get("kind", []):
                for file in message.get("filenames", []):
                    keep(file, profile.folder / Path(file).name)


def build_native() -> Path:
    """Builds the programs for this machine, and returns their folder."""
    command = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics"]
    messages = map(json.loads, subprocess.check_output(command, cwd=ROOT).splitlines())
    return next(Path(message["executable"]).parent for message in messages if message.get("executable"))


def cross_environment(target: str) -> dict[str, str]:
    """For `cargo-zigbuild`."""
    environment = os.environ | toolchain.rust(target).environment | toolchain.ZIG_ENVIRONMENT
    environment |= {
        "CARGO_TARGET_DIR": str(TARGET_DIR),
        "CARGO_ZIGBUILD_PYTHON_PATH": str(toolchain.zig() / "python"),
        "CARGO_ZIGBUILD_CACHE_DIR": str(CACHE / "zigbuild"),
    }
    if target.startswith("arm-"):
        header = write_if_changed(CACHE / "neon-in-assembly.h", NEON_IN_ASSEMBLY)
        environment[f"CFLAGS_{target.replace('-', '_')}"] = shlex.join(["-include", str(header)])
        environment["CC_SHELL_ESCAPED_FLAGS"] = "1"
    return environment


def run_cargo(profile: Profile, target: str, flags: list[str], arguments: list[str]) -> list[dict[str, Any]]:
    """Returns Cargo's messages. `flags` are for `rustc`, on the workspace's own crates."""
    rust = toolchain.rust(target)
    environment = cross_environment(target) | {
        "RUSTC_WORKSPACE_WRAPPER": str(wrapper(profile, [*profile.cpu_flags, *rust.rustc_flags, *flags])),
        "TOPOSIFT_BOARD_NAME": profile.name,
        "TOPOSIFT_BOARD_PROFILE": profile.path.read_text(encoding="utf-8-sig"),
    }
    command = [str(toolchain.zig() / "cargo-zigbuild"), "zigbuild", "--release", "--locked", "--target", target]
    command += [*rust.cargo_flags, "--message-format=json-render-diagnostics", *arguments]
    return [json.loads(line) for line in subprocess.check_output(command, cwd=ROOT, env=environment).splitlines()]
