"""The compilers of a cross build, which are fetched once into the user's cache."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "toposift"
RUST_VERSION = "1.95.0"
# Zig compiles the C in dependencies, and brings musl. Later versions replace musl's assembly `memcpy` and its `malloc`.
ZIG_PACKAGES = ["ziglang==0.13.0.post1", "cargo-zigbuild==0.24.1"]
# The oldest that the libraries run with: Debian 10's. It is this Zig's default.
GLIBC_VERSION = "2.28"
ZIG_ENVIRONMENT = {"ZIG_GLOBAL_CACHE_DIR": str(CACHE / "zig-cache"), "ZIG_LOCAL_CACHE_DIR": str(CACHE / "zig-cache")}


@dataclass(frozen=True)
class Rust:
    """A compiler that can reach a target."""

    environment: dict[str, str]
    cargo_flags: list[str]
    rustc_flags: list[str]


def rust(target: str) -> Rust:
    """rustup's standard library for the target, or else conda-forge's compiler with the source of it."""
    has_rustup = shutil.which("rustup") is not None
    if has_rustup and target in subprocess.check_output(["rustup", "target", "list", "--installed"], text=True).split():
        return Rust({}, [], [])
    prefix = CACHE / f"rust-{RUST_VERSION}"
    if not (prefix / "lib/rustlib/src/rust/library/Cargo.lock").exists():
        if has_rustup and not shutil.which("micromamba"):
            subprocess.run(["rustup", "target", "add", target], check=True)
            return Rust({}, [], [])
        packages = [f"rust={RUST_VERSION}", f"rust-src={RUST_VERSION}"]
        subprocess.run(["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", *packages], check=True)
    return Rust(
        {"PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}", "RUSTC_BOOTSTRAP": "1"},
        # Cargo would add `test` only when it builds tests, and then compile every dependency a second time.
        ["-Zbuild-std=std,panic_unwind,test"],
        # The standard library needs unstable features, and our own code must not come to lean on them.
        ["-Zallow-features="],
    )


def zig() -> Path:
    """The folder with `cargo-zigbuild`, and the Python that has Zig."""
    environment = CACHE / "zig"
    installed = environment / "installed"
    if not installed.exists() or installed.read_text().split() != ZIG_PACKAGES:
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([environment / "bin/pip", "install", "-q", *ZIG_PACKAGES], check=True)
        installed.write_text(" ".join(ZIG_PACKAGES))
    return environment / "bin"


def zig_command(tool: str) -> list[str]:
    return [str(zig() / "python"), "-m", "ziglang", tool]


def zig_libraries() -> Path:
    return next(zig().parent.glob("lib/*/site-packages/ziglang/lib"))


def write_if_changed(path: Path, text: str) -> Path:
    """Leaves the time of an unchanged file alone, as Cargo rebuilds by it."""
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return path
