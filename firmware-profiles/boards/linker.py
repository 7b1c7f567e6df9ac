#!/usr/bin/env python3
"""The linker of 64-bit builds. It adds lld's workaround for Cortex-A53 erratum 843419, which `zig cc` cannot pass on.

So it has Zig link and print its call of lld, and then repeats that call with the flag. Cargo runs it as a program.
"""

import os
import subprocess
import sys

WORKAROUND = "--fix-cortex-a53-843419"


def words(call: str, folders: list[str]) -> list[str]:
    """Zig quotes nothing, so the spaces within `folders` must be told from those between words."""
    for folder in sorted(folders, key=len, reverse=True):
        call = call.replace(folder, folder.replace(" ", "\0"))
    return [word.replace("\0", " ") for word in call.split(" ")]


def main() -> None:
    target = os.environ["TOPOSIFT_LINK_TARGET"].upper().replace("-", "_")
    with_zig = [os.environ[f"CARGO_TARGET_{target}_LINKER"], *sys.argv[1:]]
    verbose = os.environ | {"ZIG_VERBOSE_LINK": "1"}
    run = subprocess.run(with_zig, env=verbose, capture_output=True, text=True, check=False)
    # Any earlier ones built Zig's own libraries.
    calls = [line for line in run.stderr.splitlines() if line.startswith("ld.lld ")]
    if run.returncode != 0 or not calls:
        sys.exit(f"{run.stdout}{run.stderr}Zig did not link, or did not say how")
    folders = os.environ["TOPOSIFT_LINK_FOLDERS"].split(os.pathsep)
    zig = [os.environ["CARGO_ZIGBUILD_PYTHON_PATH"], "-m", "ziglang"]
    sys.exit(subprocess.run([*zig, *words(calls[-1], folders), WORKAROUND], check=False).returncode)


if __name__ == "__main__":
    main()
