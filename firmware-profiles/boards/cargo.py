"""Cross-compiles the workspace. Profiles with the same target share one build of the dependencies."""

import fcntl
import hashlib
import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

from . import toolchain
from .profile import ROOT, Profile
from .toolchain import CACHE, write_if_changed

PROGRAMS = ["toposift", "toposift-gazetteer"]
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


def build(profile: Profile, with_tests: bool = False, with_symbols: bool = False) -> None:
    """Leaves the programs, and the library's tests if asked, in the profile's folder."""
    TARGET_DIR.mkdir(parents=True, exist_ok=True)
    # Another profile's build would put its programs in the same place before ours are copied.
    with open(TARGET_DIR / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for message in map(json.loads, run_cargo(profile, with_tests, with_symbols).splitlines()):
            if message.get("executable"):
                copy = profile.folder / message["target"]["name"]
                copy.unlink(missing_ok=True)
                shutil.copy2(message["executable"], copy)


def build_native() -> Path:
    """Builds the programs for this machine, and returns their folder."""
    command = ["cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics"]
    messages = map(json.loads, subprocess.check_output(command, cwd=ROOT).splitlines())
    return next(Path(message["executable"]).parent for message in messages if message.get("executable"))


def run_cargo(profile: Profile, with_tests: bool, with_symbols: bool) -> str:
    rust, zig = toolchain.rust(profile.target), toolchain.zig()
    flags = [*profile.cpu_flags, *rust.rustc_flags, "-Clink-self-contained=no"]
    flags += ["-Cstrip=none"] if with_symbols else []
    environment = os.environ | rust.environment
    environment |= {
        "CARGO_TARGET_DIR": str(TARGET_DIR),
        "CARGO_ZIGBUILD_PYTHON_PATH": str(zig / "python"),
        "CARGO_ZIGBUILD_CACHE_DIR": str(CACHE / "zigbuild"),
        "ZIG_GLOBAL_CACHE_DIR": str(CACHE / "zig-cache"),
        "ZIG_LOCAL_CACHE_DIR": str(CACHE / "zig-cache"),
        "RUSTC_WORKSPACE_WRAPPER": str(wrapper(profile, flags)),
        "TOPOSIFT_BOARD_NAME": profile.name,
        "TOPOSIFT_BOARD_PROFILE": profile.path.read_text(encoding="utf-8-sig"),
    }
    if profile.architecture.emulator == "qemu-arm":
        header = write_if_changed(CACHE / "neon-in-assembly.h", NEON_IN_ASSEMBLY)
        environment[f"CFLAGS_{profile.target.replace('-', '_')}"] = shlex.join(["-include", str(header)])
        environment["CC_SHELL_ESCAPED_FLAGS"] = "1"
    command = [str(zig / "cargo-zigbuild"), "zigbuild", "--release", "--locked", "--target", profile.target]
    command += [*rust.cargo_flags, "--message-format=json-render-diagnostics", "--bins"]
    command += [f"--package={program}" for program in PROGRAMS]
    command += [f"--config=profile.release.package.{crate}.opt-level=0" for crate in UNUSED_CRATES]
    command += [f"--test={TESTS}", "--features=toposift/internals"] if with_tests else []
    return subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
