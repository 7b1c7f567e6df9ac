"""What must hold of a board's packages."""

import subprocess
import tarfile
import tempfile
from pathlib import Path

from . import c_library, meters, package
from .cargo import PROGRAMS
from .checks import Reference, expect
from .emulator import Emulator
from .texts import as_json_lines


def of_build(emulator: Emulator, reference: Reference) -> None:
    with tempfile.TemporaryDirectory() as folder:
        packages(emulator, Path(folder))
        from_c(emulator, reference, Path(folder))


def packages(emulator: Emulator, folder: Path) -> None:
    tarball, deb = package.write(emulator)
    subprocess.run(["dpkg-deb", "--raw-extract", deb, folder / "deb"], check=True)
    with tarfile.open(tarball) as archive:
        in_tarball = {name.partition("/")[2] for name in archive.getnames()}
    shared = [f"bin/{program}" for program in PROGRAMS] + [*package.COMPLETIONS.values()]
    shared += ["share/man/man1/toposift.1.gz", "share/doc/toposift/copyright", "share/doc/toposift/CREDITS.md"]
    libraries = ["libtoposift.a", "libtoposift.so", "libtoposift.so.0", "pkgconfig/toposift.pc"]
    shared += ["include/toposift.h", *(f"lib/{emulator.profile.architecture.multiarch}/{file}" for file in libraries)]
    in_deb = [*(f"usr/{path}" for path in shared), *package.STATION.values()]
    missing = [path for path in in_deb if not (folder / "deb" / path).is_file()]
    missing += {*shared, *(f"share/toposift/{file}" for file in package.STATION)} - in_tarball
    expect(not missing, emulator, f"both packages have {missing or 'all their files'}")
    # With no libraries for ARM on its path, the emulator can only run a static program.
    version = emulator.output("--version", program=str(folder / "deb/usr/bin/toposift"))
    expect(version.startswith(b"toposift "), emulator, "the program in the .deb runs with no libraries")


def from_c(emulator: Emulator, reference: Reference, folder: Path) -> None:
    """Uses the library in the .deb that `packages` unpacked."""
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
