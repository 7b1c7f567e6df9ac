"""Lays out a board's build, and puts it into three Debian packages and one tarball."""

import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from . import debs, help_page, licences
from .cargo import PROGRAMS
from .debs import put, put_gzipped
from .emulator import Emulator
from .profile import FOLDER, ROOT, Profile

COMPLETIONS = {
    "bash": "share/bash-completion/completions/toposift",
    "zsh": "share/zsh/vendor-completions/_toposift",
    "fish": "share/fish/vendor_completions.d/toposift.fish",
}
DOCUMENTS = ["README.md", "LICENSE-MIT", "LICENSE-APACHE", "models/world/CREDITS.md"]
# Debian 13 allows no file under /lib, and systemd looks under /usr/lib in 11 and 12 too.
STATION = {"toposift.service": "usr/lib/systemd/system/toposift.service", "station.toml": debs.SETTINGS}


def lay_out_programs(emulator: Emulator, version: str, prefix: Path) -> None:
    profile, documents = emulator.profile, prefix / "share/doc" / debs.PROGRAM
    for program in PROGRAMS:
        put(prefix / "bin" / program, (profile.folder / program).read_bytes(), 0o755)
    for shell, path in COMPLETIONS.items():
        put(prefix / path, emulator.output("completions", shell))
    for name, content in man_pages(emulator, version).items():
        put_gzipped(prefix / "share/man/man1" / name, content)
    for source in [profile.path, *(ROOT / name for name in DOCUMENTS)]:
        put(documents / source.name, source.read_bytes())
    for page in (ROOT / "docs").glob("*.*"):
        put(documents / "docs" / page.name, page.read_bytes())
    put(documents / "copyright", licences.of_programs(profile.target))


def man_pages(emulator: Emulator, version: str) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        emulator.output("man", "--out-dir", folder)
        pages = {page.name: page.read_bytes() for page in Path(folder).iterdir()}
    program = "toposift-gazetteer"
    about = emulator.output("--help", program=program).decode().partition("Usage:")[0]
    command_help = emulator.output("build", "--help", program=program).decode()
    page = help_page.man_page(program, version, "compile gazetteer packs for toposift", about, command_help)
    return pages | {f"{program}.1": page.encode()}


def lay_out_libraries(profile: Profile, shared: Path, development: Path) -> None:
    """Takes two prefixes: for what a program needs to run, and for the rest."""
    libraries = Path("lib", profile.architecture.multiarch)
    command = [str(ROOT / "bindings/c/install"), str(development), f"--libdir={libraries}"]
    subprocess.run([*command, "--built", profile.folder], check=True)
    (shared / libraries).mkdir(parents=True)
    shutil.move(development / libraries / "libtoposift.so.0", shared / libraries)
    notices = licences.of_library()
    put(shared / "share/doc" / debs.LIBRARY / "copyright", notices)
    put(development / "share/doc" / debs.DEVELOPMENT / "copyright", notices)
    put(development / "share/doc" / debs.DEVELOPMENT / "c.md", (ROOT / "docs/c.md").read_bytes())


def owned_by_root(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "root", "root"
    entry.mode = 0o755 if entry.isdir() else entry.mode
    return entry


def write_tarball(path: Path, prefixes: list[Path]) -> Path:
    top = Path(path.name.removesuffix(".tar.gz"))
    sources = {top / file.relative_to(prefix): file for prefix in prefixes for file in [prefix, *prefix.rglob("*")]}
    with tempfile.TemporaryDirectory() as station:
        for file in STATION:
            put(Path(station, file), (FOLDER / file).read_bytes())
        sources |= {top / "share/toposift" / file: Path(station, file) for file in ["", *STATION]}
        with tarfile.open(path, "w:gz", compresslevel=6) as tarball:
            for name, source in sorted(sources.items()):
                tarball.add(source, str(name), recursive=False, filter=owned_by_root)
    return path


def lay_out_station(root: Path) -> None:
    for file, installed in STATION.items():
        put(root / installed, (FOLDER / file).read_bytes())


def write(emulator: Emulator) -> list[Path]:
    """Returns the tarball and then the Debian packages, which appear only once all are whole."""
    profile = emulator.profile
    version = emulator.output("--version").decode().split()[-1]
    with tempfile.TemporaryDirectory(dir=profile.folder) as folder:
        programs, shared, development = roots = [Path(folder, name) for name in ["programs", "shared", "development"]]
        lay_out_programs(emulator, version, programs / "usr")
        lay_out_libraries(profile, shared / "usr", development / "usr")
        # First, so that it has none of the files that are only Debian's.
        tarball = Path(folder, f"toposift-{version}-{profile.name}.tar.gz")
        written = [write_tarball(tarball, [root / "usr" for root in roots])]
        lay_out_station(programs)
        written += [
            debs.of_programs(profile, version, programs),
            debs.of_library(profile, version, shared),
            debs.of_development_files(profile, version, development),
        ]
        return [Path(shutil.move(path, profile.folder / path.name)) for path in written]
