"""What must hold of a board's packages."""

import os
import subprocess
import tarfile
import tempfile
from pathlib import Path

from . import c_library, debs, meters, package, profile
from .cargo import PROGRAMS
from .checks import Reference, expect
from .cpuinfo_samples import CPUINFO
from .emulator import Emulator
from .texts import as_json_lines

# It reads every string in the gazetteer, and has no error or warning to give.
SLOW_LINTIAN_CHECK = "binaries/spelling"


def of_build(emulator: Emulator, reference: Reference) -> None:
    tarball, *packages = package.write(emulator)
    with tempfile.TemporaryDirectory() as folder:
        contents(emulator, tarball, packages, Path(folder))
        from_c(emulator, reference, Path(folder))
        refusals(emulator, Path(folder))
        programs, shared, development = packages
        lintian(emulator, [programs, shared, without_static_library(development, Path(folder))])


def contents(emulator: Emulator, tarball: Path, packages: list[Path], folder: Path) -> None:
    libraries = f"lib/{emulator.profile.architecture.multiarch}"
    programs = [path for name in PROGRAMS for path in [f"bin/{name}", f"share/man/man1/{name}.1.gz"]]
    development = ["libtoposift.a", "libtoposift.so", "pkgconfig/toposift.pc"]
    expected = {
        debs.PROGRAM: [*programs, *package.COMPLETIONS.values(), "share/doc/toposift/CREDITS.md"],
        debs.LIBRARY: [f"{libraries}/libtoposift.so.0"],
        debs.DEVELOPMENT: ["include/toposift.h", *(f"{libraries}/{file}" for file in development)],
    }
    expected = {name: [*paths, f"share/doc/{name}/copyright"] for name, paths in expected.items()}
    holders: dict[str, list[str]] = {}
    for deb in packages:
        for path in subprocess.check_output(["dpkg-deb", "--vextract", deb, folder / "deb"], text=True).splitlines():
            holders.setdefault(path.removeprefix("./"), []).append(deb.name.partition("_")[0])
    places = {f"usr/{path}": name for name, paths in expected.items() for path in paths}
    places |= dict.fromkeys(package.STATION.values(), debs.PROGRAM)
    misplaced = [path for path, name in places.items() if holders.get(path) != [name]]
    expect(not misplaced, emulator, f"one .deb, and the right one, has {misplaced or 'each file'}")
    with tarfile.open(tarball) as archive:
        in_tarball = {name.partition("/")[2] for name in archive.getnames()}
    station = [f"share/toposift/{file}" for file in package.STATION]
    missing = {path for paths in [*expected.values(), station] for path in paths} - in_tarball
    expect(not missing, emulator, f"the tarball has {missing or 'them all'}")
    # With no libraries for ARM on its path, the emulator can only run a static program.
    version = emulator.output("--version", program=str(folder / "deb/usr/bin/toposift"))
    expect(version.startswith(b"toposift "), emulator, "the program in the .deb runs with no libraries")


def without_static_library(deb: Path, folder: Path) -> Path:
    """A quick build's archive has half a million sections, and lintian is not done with it in minutes."""
    root, copy = folder / "development", folder / deb.name
    subprocess.run(["dpkg-deb", "--raw-extract", deb, root], check=True)
    next(root.rglob("libtoposift.a")).unlink()
    sums = root / "DEBIAN/md5sums"
    sums.write_text("".join(line for line in sums.read_text().splitlines(True) if "/libtoposift.a" not in line))
    subprocess.run(["dpkg-deb", "--root-owner-group", "--build", root, copy], stdout=subprocess.DEVNULL, check=True)
    return copy


def lintian(emulator: Emulator, packages: list[Path]) -> None:
    command = ["lintian", "--no-cfg", "--allow-root", "--fail-on=error,warning", "--tag-display-limit=0"]
    command += [f"--dont-check-part={SLOW_LINTIAN_CHECK}", *map(str, packages)]
    run = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    expect(run.returncode == 0, emulator, f"lintian has no error and no warning\n{run.stdout}".strip())


def refusals(emulator: Emulator, folder: Path) -> None:
    """Runs every profile's preinst, with a file in the place of /proc/cpuinfo."""
    cpuinfo, refused = folder / "cpuinfo", set()
    for board in map(profile.load, profile.names()):
        architecture = board.architecture.debian
        script = (debs.preinst(board) or "").replace("/proc/cpuinfo", str(cpuinfo))
        environment = {"PATH": os.environ["PATH"], "DPKG_MAINTSCRIPT_ARCH": architecture}
        for machine, text in CPUINFO[architecture].items():
            cpuinfo.write_text(text)
            command = ["sh", "-c", script, "preinst", "install"]
            run = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
            if run.returncode:
                refused.add((board.name, machine, "install the pi-" in run.stderr))
    expected = {("pi-5", "Pi 3 or 4", True), ("pi-2", "Pi Zero", True)}
    claim = "preinst refuses just pi-5 on a Pi 3 or 4 and pi-2 on a Pi Zero, and names another package"
    expect(refused == expected, emulator, claim + "".join(f"\n  {case}" for case in refused ^ expected))


def from_c(emulator: Emulator, reference: Reference, folder: Path) -> None:
    """Uses the library that `contents` unpacked."""
    emulator = c_library.with_glibc(emulator)
    library = c_library.Installed(emulator, folder / "deb/usr")
    lines = [" ".join(text.split()) for texts in reference.corpora.values() for text in texts]
    native = [str(reference.programs / "toposift"), *meters.PARSE]
    expected = c_library.as_the_example_prints(subprocess.check_output(native, input=as_json_lines(lines)))
    for linking in c_library.LINKINGS:
        found = library.run("examples/places.c", linking, stdin="\n".join(lines)).splitlines()
        claim = f"the C example, with the {linking} library, gives this machine's {len(expected):,} places"
        expect(expected and found == expected, emulator, claim + "".join(f"\n  {x}" for x in {*found} ^ {*expected}))
        message = library.run("tests/panic.c", linking)
        expect(message.startswith("internal error"), emulator, f"the {linking} library catches the panic above")
    version = library.run("tests/api.c", "shared")
    expect(version.strip() in emulator.output("--version").decode().split(), emulator, "the C library's tests pass")
