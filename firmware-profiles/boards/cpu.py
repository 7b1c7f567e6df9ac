"""What a board's build needs of the CPU, and the guard that refuses to start without it."""

import hashlib
import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import toolchain
from .profile import Profile


@dataclass(frozen=True)
class Extension:
    """A part of the instruction set that some Pis lack."""

    in_rustc: str
    in_cpuinfo: str
    # Of `AT_HWCAP`, as in the kernel's asm/hwcap.h.
    bit: int


EXTENSIONS = {
    "arm64": [
        Extension("aes", "aes", 3),
        Extension("sha2", "sha2", 6),
        Extension("lse", "atomics", 8),
        Extension("fp16", "fphp", 9),
        Extension("rdm", "asimdrdm", 12),
        Extension("rcpc", "lrcpc", 15),
        Extension("dotprod", "asimddp", 20),
    ],
    "armhf": [Extension("neon", "neon", 12), Extension("vfp3", "vfpv3", 13), Extension("vfp4", "vfpv4", 16)],
}
ADVICE = {
    "arm64": "On a Pi 4 or 400, install the pi-4 package. On a Pi 3 or Zero 2 W, install pi-zero-2w.",
    "armhf": "On a Pi Zero, Zero W or Pi 1, install the pi-zero package.",
}
# The guard itself must run on every board of its architecture.
OLDEST = {
    "arm64": ["--target=aarch64-linux-musl", "-mcpu=generic"],
    "armhf": ["--target=arm-linux-musleabihf", "-mcpu=arm1176jzf_s"],
}


def needs(profile: Profile) -> list[Extension]:
    """Those that the profile's flags let the compiler use."""
    query = ["rustc", "--print=cfg", "--target", profile.target, *profile.cpu_flags]
    # A stable compiler keeps quiet about the features of 32-bit ARM.
    listing = subprocess.check_output(query, env=os.environ | {"RUSTC_BOOTSTRAP": "1"}, text=True)
    enabled = re.findall(r'target_feature="(.*)"', listing)
    return [extension for extension in EXTENSIONS[profile.architecture.debian] if extension.in_rustc in enabled]


def refusal(profile: Profile) -> str:
    """What the programs and their package say on a CPU that lacks any of them."""
    advice = ADVICE[profile.architecture.debian]
    return f"toposift: this is the {profile.name} build, which needs a later CPU than this board has. {advice}"


def guard(profile: Profile) -> list[Path]:
    """The object to link into the programs, if they need one. Its name changes with it, as Cargo sees only that."""
    bits = sum(1 << extension.bit for extension in needs(profile))
    if not bits:
        return []
    source = Path(__file__).with_name("cpu_guard.c")
    flags = [*OLDEST[profile.architecture.debian], f"-DNEEDED={bits}", f"-DREFUSAL={json.dumps(refusal(profile))}"]
    digest = hashlib.sha256(source.read_bytes() + repr(flags).encode()).hexdigest()[:8]
    path = toolchain.CACHE / f"cpu-guard-{digest}.o"
    if not path.exists():
        unfinished = path.with_suffix(f".{os.getpid()}.o")
        command = [*toolchain.zig_command("cc"), "-c", "-Os", "-fPIE", *flags, str(source), "-o", str(unfinished)]
        subprocess.run(command, env=os.environ | toolchain.ZIG_ENVIRONMENT, check=True)
        unfinished.rename(path)
    return [path]
