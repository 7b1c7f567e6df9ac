#!/usr/bin/env python3
"""The linker of cross builds, which Cargo runs as a program. It gives lld the flags that `zig cc` cannot pass on.

So it has Zig link and print its call of lld, and then repeats that call with them.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from boards import meters, profile, toolchain
from boards.emulator import Emulator

ERRATUM_WORKAROUND = "--fix-cortex-a53-843419"
STRIPPING = ["-s", "--strip-all"]


def words(call: str) -> list[str]:
    """Zig quotes nothing, so the spaces within our folders must be told from those between words."""
    of_rust = [os.environ.get(name, "") for name in ["CARGO_HOME", "RUSTUP_HOME"]]
    for folder in sorted(map(str, [toolchain.CACHE, profile.ROOT, Path.home(), *of_rust]), key=len, reverse=True):
        call = call.replace(folder, folder.replace(" ", "\0"))
    return [word.replace("\0", " ") for word in call.split(" ")]


def arguments_of_lld(target: str) -> list[str]:
    with_zig = [os.environ[f"CARGO_TARGET_{target.upper().replace('-', '_')}_LINKER"], *sys.argv[1:]]
    verbose = os.environ | {"ZIG_VERBOSE_LINK": "1"}
    run = subprocess.run(with_zig, env=verbose, capture_output=True, text=True, check=False)
    # Any earlier ones built Zig's own libraries.
    calls = [line for line in run.stderr.splitlines() if line.startswith("ld.lld ")]
    if run.returncode != 0 or not calls:
        sys.exit(f"{run.stdout}{run.stderr}Zig did not link, or did not say how")
    return words(calls[-1])[1:]


def link(arguments: list[str]) -> None:
    subprocess.run([*toolchain.zig_command("ld.lld"), *arguments], check=True)


def link_in_order_of_use(arguments: list[str], emulator: Emulator) -> None:
    """Puts the functions that parsing runs side by side, so that a cold start reads few pages of code."""
    with tempfile.TemporaryDirectory() as folder:
        trial, order = Path(folder, "toposift"), Path(folder, "order")
        link([*(argument for argument in arguments if argument not in STRIPPING), "-o", str(trial)])
        order.write_text("\n".join(meters.functions_in_use(emulator, trial)))
        link([*arguments, f"--symbol-ordering-file={order}", "--no-warn-symbol-ordering"])


def main() -> None:
    target = os.environ["TOPOSIFT_LINK_TARGET"]
    arguments = arguments_of_lld(target) + ([ERRATUM_WORKAROUND] if target.startswith("aarch64") else [])
    if os.environ.get("CARGO_BIN_NAME") == "toposift" and (board := os.environ.get("TOPOSIFT_LINK_BOARD")):
        link_in_order_of_use(arguments, Emulator(profile.load(board)))
    else:
        link(arguments)


if __name__ == "__main__":
    main()
