"""Puts a board's build into a tarball and a .deb."""

import gzip
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from . import licences
from .cargo import PROGRAMS
from .emulator import Emulator
from .profile import FOLDER, ROOT, Profile

COMPLETIONS = {
    "bash": "share/bash-completion/completions/toposift",
    "zsh": "share/zsh/vendor-completions/_toposift",
    "fish": "share/fish/vendor_completions.d/toposift.fish",
}
DOCUMENTS = ["README.md", "LICENSE-MIT", "LICENSE-APACHE", "models/world/CREDITS.md"]
STATION = {"toposift.service": "lib/systemd/system/toposift.service", "station.toml": "etc/toposift/station.toml"}
# The station is never started unasked. One that runs is restarted by an upgrade, and stopped by a removal.
MAINTAINER_SCRIPTS = {
    "postinst": '[ "$1" = configure ] || exit 0\nsystemctl daemon-reload\nsystemctl try-restart toposift.service',
    "prerm": '[ "$1" = remove ] || exit 0\nsystemctl disable --now toposift.service',
    "postrm": "systemctl daemon-reload",
}


def put(path: Path, content: bytes | str, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    path.chmod(mode)


def lay_out(emulator: Emulator, prefix: Path) -> None:
    """All that goes under /usr."""
    profile, documents = emulator.profile, prefix / "share/doc/toposift"
    for program in PROGRAMS:
        put(prefix / "bin" / program, (profile.folder / program).read_bytes(), 0o755)
    libraries = f"--libdir=lib/{profile.architecture.multiarch}"
    subprocess.run([ROOT / "bindings/c/install", prefix, libraries, "--built", profile.folder], check=True)
    for shell, path in COMPLETIONS.items():
        put(prefix / path, emulator.output("completions", shell))
    with tempfile.TemporaryDirectory() as pages:
        emulator.output("man", "--out-dir", pages)
        for page in Path(pages).iterdir():
            put(prefix / f"share/man/man1/{page.name}.gz", gzip.compress(page.read_bytes(), mtime=0))
    for source in [profile.path, *(ROOT / name for name in DOCUMENTS)]:
        put(documents / source.name, source.read_bytes())
    for page in (ROOT / "docs").glob("*.*"):
        put(documents / "docs" / page.name, page.read_bytes())
    put(documents / "copyright", licences.text(profile.target))


def owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
    entry.mode = 0o755 if entry.isdir() else entry.mode
    return entry


def write_tarball(profile: Profile, version: str, root: Path) -> Path:
    name = f"toposift-{version}-{profile.name}"
    path = root.with_name(f"{name}.tar.gz")
    with tarfile.open(path, "w:gz", compresslevel=6) as tarball:
        tarball.add(root / "usr", name, filter=owned_by_root)
        for file, installed in STATION.items():
            tarball.add(root / installed, f"{name}/share/toposift/{file}", filter=owned_by_root)
    return path


def write_deb(profile: Profile, version: str, root: Path) -> Path:
    # A hyphen would start Debian's revision.
    version = f"{version.replace('-', '~')}+{profile.name.replace('-', '.')}"
    fields = {
        "Package": "toposift",
        "Version": version,
        "Architecture": profile.architecture.debian,
        "Maintainer": "The toposift project",
        "Installed-Size": sum(path.lstat().st_size for path in root.rglob("*") if path.is_file()) // 1024,
        "Section": "science",
        "Priority": "optional",
        "Description": f"offline geoparser, built for {profile.name}\n"
        " Finds the place names in text, and gives each its GeoNames entry and coordinates.",
    }
    put(root / "DEBIAN/control", "".join(f"{name}: {value}\n" for name, value in fields.items()))
    put(root / "DEBIAN/triggers", "activate-noawait ldconfig\n")
    put(root / "DEBIAN/conffiles", "".join(f"/{path}\n" for path in STATION.values() if path.startswith("etc/")))
    for name, script in MAINTAINER_SCRIPTS.items():
        put(root / "DEBIAN" / name, f"#!/bin/sh\nset -e\n[ -d /run/systemd/system ] || exit 0\n{script}\n", 0o755)
    for folder in root.glob("**/"):
        folder.chmod(0o755)
    path = root.with_name(f"toposift_{version}_{profile.architecture.debian}.deb")
    command = ["dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", str(root), str(path)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return path


def write(emulator: Emulator) -> list[Path]:
    """Returns the tarball and the .deb, which appear only once both are whole."""
    profile = emulator.profile
    version = emulator.output("--version").decode().split()[-1]
    with tempfile.TemporaryDirectory(dir=profile.folder) as folder:
        root = Path(folder, "root")
        lay_out(emulator, root / "usr")
        for file, installed in STATION.items():
            put(root / installed, (FOLDER / file).read_bytes())
        written = [write_tarball(profile, version, root), write_deb(profile, version, root)]
        return [Path(shutil.move(path, profile.folder / path.name)) for path in written]
