"""The licences of all that is linked into the programs."""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from . import toolchain
from .cargo import PROGRAMS
from .profile import ROOT

NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice|unlicense", re.IGNORECASE)
HEADING = """toposift is under MIT or Apache-2.0, as you choose: see LICENSE-MIT and LICENSE-APACHE.
CREDITS.md covers the built-in gazetteer, and models/README.md in the source covers the model.
The programs hold Rust's standard library (MIT or Apache-2.0), SQLite (public domain) and what follows.
"""


def crates(target: str) -> list[tuple[str, Path]]:
    """Each crate that the programs link, in words, with its source."""
    tree = ["cargo", "tree", "--locked", "--target", target, "--edges=normal,no-proc-macro", "--prefix=none"]
    tree += [f"--package={program}" for program in PROGRAMS]
    linked = {tuple(line.split()[:2]) for line in subprocess.check_output(tree, cwd=ROOT, text=True).splitlines()}
    metadata = ["cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", target]
    return sorted(
        (f"{crate['name']} {crate['version']} ({crate['license']})", Path(crate["manifest_path"]).parent)
        for crate in json.loads(subprocess.check_output(metadata, cwd=ROOT))["packages"]
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked
    )


def text(target: str) -> str:
    """Gives each wording once, under all who use it."""
    zig = toolchain.zig_libraries()
    sources = [("musl", zig / "libc/musl"), ("LLVM's libunwind", zig / "libunwind")]
    sources += [("The map page", ROOT / "src/write/html/vendor"), *crates(target)]
    users = defaultdict(list)
    for name, folder in sources:
        files = sorted(path for path in folder.iterdir() if path.is_file() and NOTICE.match(path.name))
        wordings = [path.read_text(encoding="utf-8", errors="replace").strip() for path in files]
        for wording in wordings or ["Their source names the licence, and has no file with its wording."]:
            users[wording].append(name)
    rule = "=" * 80
    return HEADING + "".join("\n".join(["", rule, *names, rule, wording, ""]) for wording, names in users.items())
