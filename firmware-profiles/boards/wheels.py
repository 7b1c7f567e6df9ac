"""Cross-builds the Python package for 64-bit ARM, on the dependencies that the boards' C library compiled."""

import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import cargo, toolchain
from .profile import ROOT, Failure

TARGET = "aarch64-unknown-linux-gnu"
FOLDER = ROOT / "target/wheels"


def cargo_with_zig(folder: Path) -> Path:
    """A `cargo` for maturin. Its own `--zig` has other paths to the compiler, so Cargo would build everything again."""
    build = shlex.join([str(toolchain.zig() / "cargo-zigbuild"), "rustc", *toolchain.rust(TARGET).cargo_flags])
    script = f'#!/bin/sh\nunset CARGO\n[ "$1" = rustc ] || exec cargo "$@"\nshift\nexec {build} "$@"\n'
    path = toolchain.write_if_changed(folder / "cargo-with-zig", script)
    path.chmod(0o755)
    return path


def build() -> Path:
    if not shutil.which("maturin"):
        raise Failure("maturin is not installed; it is on PyPI")
    platform = f"manylinux_{toolchain.GLIBC_VERSION.replace('.', '_')}"
    command = ["maturin", "build", "--profile", cargo.DIST, "--target", TARGET, "--compatibility", platform]
    with tempfile.TemporaryDirectory() as folder, cargo.sole_use_of_target_dir():
        environment = cargo.cross_environment(TARGET, []) | {"CARGO": str(cargo_with_zig(Path(folder)))}
        subprocess.run([*command, "--out", folder], cwd=ROOT, env=environment, check=True)
        wheel = next(Path(folder).glob("*.whl"))
        FOLDER.mkdir(parents=True, exist_ok=True)
        return Path(shutil.move(wheel, FOLDER / wheel.name))
