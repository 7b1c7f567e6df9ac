"""The commands in firmware-profiles/."""

import argparse
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from . import c_library, cargo, checks, meters, package, package_checks, pages, profile, texts, wheels
from .emulator import Emulator
from .profile import Failure


def exit_with(command: Callable[[], None]) -> None:
    try:
        command()
    except subprocess.CalledProcessError as error:
        message = f"{' '.join(map(str, error.cmd))} ended with status {error.returncode}"
    except (Failure, OSError) as error:
        message = str(error)
    else:
        return
    print(f"{Path(sys.argv[0]).name}: {message}", file=sys.stderr)
    sys.exit(2)


def parser_for_profiles(description: str | None, count: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    about = f"a TOML file, or one of {', '.join(profile.names())}{' [default: all]' if count == '*' else ''}"
    parser.add_argument("profiles", metavar="PROFILE", nargs=count, help=about)
    return parser


def add_quick(parser: argparse.ArgumentParser) -> None:
    about = "optimise little, which builds in a fraction of the time and makes large, slow programs"
    parser.add_argument(
        "--quick", dest="cargo_profile", action="store_const", const=cargo.QUICK, default=cargo.DIST, help=about
    )


def load_all(names: list[str]) -> list[profile.Profile]:
    return [profile.load(name) for name in names or profile.names()]


def build() -> None:
    """Cross-builds for a board, and writes its tarball and its Debian packages in target/boards/PROFILE/."""
    parser = parser_for_profiles(build.__doc__, "+")
    add_quick(parser)
    arguments = parser.parse_args()
    for board in load_all(arguments.profiles):
        emulator = Emulator(board)
        cargo.build(board, arguments.cargo_profile)
        cargo.build_c_library(board, arguments.cargo_profile)
        print(*package.write(emulator), sep="\n")


def wheel() -> None:
    """Cross-builds the Python package for every 64-bit board, into target/wheels/."""
    argparse.ArgumentParser(description=wheel.__doc__).parse_args()
    print(wheels.build())


def run() -> None:
    """Runs a board's build of toposift under qemu-user."""
    parser = argparse.ArgumentParser(description=run.__doc__, usage="%(prog)s PROFILE [ARGUMENT ...]")
    parser.add_argument("profile", metavar="PROFILE", help=f"a TOML file, or one of {', '.join(profile.names())}")
    command = Emulator(profile.load(parser.parse_args(sys.argv[1:2]).profile)).command(*sys.argv[2:])
    # Python ignores this signal, and a program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execvp(command[0], command)


def check() -> None:
    """Builds for each board, and checks under emulation that it works and gives the answers of this machine."""
    parser = parser_for_profiles(check.__doc__, "*")
    parser.add_argument("--text", metavar="FILE", type=Path, nargs="+", default=[], help=f"more {texts.FORMAT}")
    parser.add_argument("--gazetteer", metavar="PACK", type=Path, help="a pack to stack on the world pack")
    parser.add_argument("--native", metavar="FOLDER", type=Path, help="this machine's programs [default: build them]")
    parser.add_argument("--also-on", metavar="PROFILE", help="also run each build on the CPU of this later board")
    parser.add_argument("--kernels-only", action="store_true", help="build and run only the library's tests")
    add_quick(parser)
    arguments = parser.parse_args()
    boards = load_all(arguments.profiles)
    later = [profile.load(arguments.also_on)] if arguments.also_on else []
    emulators = [[Emulator(board, cpu) for cpu in [board, *later]] for board in boards]
    if arguments.kernels_only:
        for of_board in emulators:
            check_kernels(of_board)
        return
    corpora = {str(path): texts.read(path) for path in arguments.text} | {texts.REPOSITORY: texts.of_repository()}
    for board in boards:
        c_library.glibc_folder(board)
    reference = checks.Reference(arguments.native or cargo.build_native(), corpora, arguments.gazetteer)
    for own, *others in emulators:
        check_kernels([own, *others])
        cargo.build(own.profile, arguments.cargo_profile)
        cargo.build_c_library(own.profile, arguments.cargo_profile)
        package_checks.of_build(own, reference)
        checks.of_build(own, reference)
        for emulator in [own, *others]:
            checks.on_cpu(emulator, reference)


def check_kernels(emulators: list[Emulator]) -> None:
    """All of them run one profile's build."""
    cargo.build_tests(emulators[0].profile)
    for emulator in emulators:
        checks.library_tests(emulator)


def measure() -> None:
    """Builds for each board, and measures its instructions a word and its anonymous memory under emulation."""
    parser = parser_for_profiles(measure.__doc__, "*")
    parser.add_argument("--text", metavar="FILE", type=Path, help=f"{texts.FORMAT} [default: the sample of `bench`]")
    parser.add_argument("--functions", metavar="N", type=int, default=0, help="also list the N costliest functions")
    about = f"also count the pages that start-up and the first {pages.MESSAGES} texts touch"
    parser.add_argument("--pages", action="store_true", help=about)
    parser.add_argument("--no-build", action="store_true", help="measure the programs that are there")
    arguments = parser.parse_args()
    corpus = texts.read(arguments.text) if arguments.text else texts.sample()
    for emulator in [Emulator(board) for board in load_all(arguments.profiles)]:
        if not arguments.no_build:
            cargo.build(emulator.profile, with_symbols=arguments.functions > 0)
        cost, memory = meters.instructions(emulator, corpus), meters.anonymous_bytes(emulator, corpus)
        print(
            f"{emulator}: {cost.a_word:,.0f} instructions a word over {cost.words:,} words,",
            f"{cost.start_up / 1e6:,.0f} million to start, {memory / 1e6:.2f} MB anonymous",
            flush=True,
        )
        if arguments.pages:
            parts = pages.touched(emulator, corpus)
            print(f"{parts.total():,} pages:", ", ".join(f"{name} {count:,}" for name, count in parts.most_common()))
        if arguments.functions > 0:
            for name, count in meters.by_function(emulator, cost).most_common(arguments.functions):
                print(f"{count / cost.words:10,.0f}  {name}")
