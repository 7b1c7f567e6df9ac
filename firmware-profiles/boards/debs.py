"""Makes a Debian package of a folder of files."""

import email.utils
import gzip
import hashlib
import os
import shlex
import subprocess
from pathlib import Path

from . import cpu, toolchain
from .profile import FOLDER, ROOT, Profile

PROGRAM, LIBRARY, DEVELOPMENT = "toposift", "libtoposift0", "libtoposift-dev"
SOURCES = FOLDER / "debian"
SETTINGS = "etc/toposift/station.toml"
# The field must have an address, and the project has none. Nobody can own this domain.
MAINTAINER = "The toposift project <maintainers@toposift.invalid>"
ABOUT = """
 toposift finds the place names in text, and gives each its GeoNames entry and
 coordinates. The world gazetteer and the model are built in.
 .
 """


def put(path: Path, content: bytes | str, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    path.chmod(mode)


def put_gzipped(path: Path, content: bytes) -> None:
    put(path.with_name(f"{path.name}.gz"), gzip.compress(content, mtime=0))


def debian_version(version: str) -> str:
    """A hyphen would start Debian's revision."""
    return version.replace("-", "~")


def preinst(profile: Profile) -> str | None:
    """None for a build that runs on every board of its architecture."""
    needed = " ".join(extension.in_cpuinfo for extension in cpu.needs(profile))
    script = (SOURCES / "preinst").read_text().replace("@REFUSAL@", shlex.quote(cpu.refusal(profile)))
    return script.replace("@NEEDED@", needed) if needed else None


def of_programs(profile: Profile, version: str, root: Path) -> Path:
    scripts = {name: (SOURCES / name).read_text() for name in ["postinst", "prerm", "postrm"]}
    for name, script in (scripts | {"preinst": preinst(profile)}).items():
        if script:
            put(root / "DEBIAN" / name, script, 0o755)
    put(root / "DEBIAN/conffiles", f"/{SETTINGS}\n")
    put(root / "usr/share/lintian/overrides" / PROGRAM, (SOURCES / "lintian-overrides").read_bytes())
    fields = {
        "Package": PROGRAM,
        "Version": f"{debian_version(version)}+{profile.name.replace('-', '.')}",
        "Multi-Arch": "foreign",
        "Section": "science",
        "Description": f"offline geoparser, built for {profile.name}{ABOUT}"
        "This package has the programs, and the monitoring station's systemd unit.",
    }
    return build(profile, fields, root)


def of_library(profile: Profile, version: str, root: Path) -> Path:
    version = debian_version(version)
    put(root / "DEBIAN/shlibs", f"libtoposift 0 {LIBRARY} (>= {version})\n")
    put(root / "DEBIAN/triggers", "activate-noawait ldconfig\n")
    fields = {
        "Package": LIBRARY,
        "Source": PROGRAM,
        "Version": version,
        "Multi-Arch": "same",
        "Depends": f"libc6 (>= {toolchain.GLIBC_VERSION})",
        "Section": "libs",
        "Description": f"offline geoparser (shared library){ABOUT}This package has the shared C library.",
    }
    return build(profile, fields, root)


def of_development_files(profile: Profile, version: str, root: Path) -> Path:
    version = debian_version(version)
    fields = {
        "Package": DEVELOPMENT,
        "Source": PROGRAM,
        "Version": version,
        "Multi-Arch": "same",
        "Depends": f"{LIBRARY} (= {version}), libc6-dev | libc-dev",
        "Section": "libdevel",
        "Description": f"offline geoparser (development files){ABOUT}"
        "This package has the C header, the static library and the pkg-config file.",
    }
    return build(profile, fields, root)


def source_time() -> int:
    """The same for every board, since two architectures' libraries share their changelog's path."""
    if given := os.environ.get("SOURCE_DATE_EPOCH"):
        return int(given)
    if (ROOT / ".git").exists():
        return int(subprocess.check_output(["git", "log", "-1", "--format=%ct"], cwd=ROOT))
    return int((ROOT / "Cargo.toml").stat().st_mtime)


def changelog(version: str) -> str:
    date = email.utils.formatdate(source_time()).replace("-0000", "+0000")
    entry = "  * Built from the project's source, whose commits list the changes."
    return f"{PROGRAM} ({version}) unstable; urgency=medium\n\n{entry}\n\n -- {MAINTAINER}  {date}\n"


def md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "md5").hexdigest()


def build(profile: Profile, fields: dict[str, str], root: Path) -> Path:
    """Adds what every package has, and writes it beside `root`."""
    name, version, architecture = fields["Package"], fields["Version"], profile.architecture.debian
    put_gzipped(root / "usr/share/doc" / name / "changelog", changelog(version).encode())
    paths = sorted(path for path in root.rglob("*") if not path.is_relative_to(root / "DEBIAN"))
    files = [path for path in paths if path.is_file() and not path.is_symlink()]
    # dpkg keeps the sum of the settings itself.
    sums = [f"{md5(file)}  {file.relative_to(root)}\n" for file in files if file != root / SETTINGS]
    put(root / "DEBIAN/md5sums", "".join(sums))
    # As in deb-substvars(5): each file in whole KiB, and one for anything else.
    size = sum(-(-file.stat().st_size // 1024) for file in files) + len(paths) - len(files)
    common = {"Architecture": architecture, "Maintainer": MAINTAINER, "Installed-Size": size, "Priority": "optional"}
    put(root / "DEBIAN/control", "".join(f"{key}: {value}\n" for key, value in (fields | common).items()))
    for folder in root.glob("**/"):
        folder.chmod(0o755)
    path = root.with_name(f"{name}_{version}_{architecture}.deb")
    command = ["dpkg-deb", "--root-owner-group", "-Zgzip", "-z6", "--build", str(root), str(path)]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return path
