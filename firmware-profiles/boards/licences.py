"""The licences of all that is linked into the programs, and into the C library."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from . import toolchain
from .cargo import C_LIBRARY, PROGRAMS
from .profile import ARCHITECTURES, ROOT

NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice|unlicense", re.IGNORECASE)
HEADING = """toposift and its model's weights are under MIT or Apache-2.0, as you choose.
The terms of Apache-2.0 are in /usr/share/common-licenses/Apache-2.0 on Debian, and in toposift's LICENSE-APACHE.
It holds Rust's standard library (MIT or Apache-2.0){also} and what follows.
"""
# Debian's policy is to refer to these terms. What a file has before or after them stays.
APACHE_TERMS = re.compile(
    r"Apache License\s+Version 2\.0, January 2004.*?any such warranty or additional liability\."
    r"(\s+END OF TERMS AND CONDITIONS)?",
    re.DOTALL,
)
Source = tuple[str, list[Path]]


def notices(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file() and NOTICE.match(path.name))


def crates(packages: list[str], targets: list[str]) -> list[Source]:
    """Each crate that the packages link on any of the targets, in words, with its notices."""
    tree = ["cargo", "tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none"]
    tree += [*(f"--package={package}" for package in packages), *(f"--target={target}" for target in targets)]
    linked = {tuple(line.split()[:2]) for line in subprocess.check_output(tree, cwd=ROOT, text=True).splitlines()}
    metadata = ["cargo", "metadata", "--locked", "--format-version=1"]
    metadata += [f"--filter-platform={target}" for target in targets]
    return sorted(
        (f"{crate['name']} {crate['version']} ({crate['license']})", notices(Path(crate["manifest_path"]).parent))
        for crate in json.loads(subprocess.check_output(metadata, cwd=ROOT))["packages"]
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked
    )


def of_programs(target: str) -> str:
    musl, map_page = toolchain.zig_libraries() / "libc/musl", ROOT / "src/write/html/vendor"
    sources = [("musl", notices(musl)), ("The map page", notices(map_page)), *crates(PROGRAMS, [target])]
    return text(", SQLite (public domain)", sources)


def of_library() -> str:
    """The same for every architecture, so that dpkg can install their libraries side by side."""
    return text("", crates([C_LIBRARY], [architecture.glibc_target for architecture in ARCHITECTURES.values()]))


def text(also: str, sources: list[Source]) -> str:
    """Gives each wording once, under all who use it."""
    in_all = [
        ("toposift", [ROOT / "LICENSE-MIT"]),
        ("The built-in gazetteer", [ROOT / "models/world/CREDITS.md"]),
        ("LLVM's libunwind", notices(toolchain.zig_libraries() / "libunwind")),
    ]
    users = defaultdict(list)
    for name, files in in_all + sources:
        wordings = [path.read_text(encoding="utf-8", errors="replace").strip() for path in files]
        for wording in wordings or ["Their source names the licence, and has no file with its wording."]:
            users[APACHE_TERMS.sub("[The terms of Apache-2.0: see the top of this file.]", wording)].append(name)
    rule = "=" * 80
    sections = ["\n".join(["", rule, *names, rule, wording, ""]) for wording, names in users.items()]
    return HEADING.format(also=also) + "".join(sections)
