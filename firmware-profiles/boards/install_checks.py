"""Takes a board's Debian packages through their life on a real Debian system."""

import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from . import container, debs, package, profile
from .container import Container, wait_until
from .cpuinfo_samples import CPUINFO
from .profile import Failure

SETTINGS = f"/{debs.SETTINGS}"
STORE = "/var/lib/toposift/station.gpkg"
SPOOL = "/var/spool/toposift"
ENABLED = "/etc/systemd/system/multi-user.target.wants/toposift.service"
DROP_INS = "/etc/systemd/system/toposift.service.d"
# QEMU writes the code that it runs. Nothing else of the unit's confinement is loosened.
FOR_QEMU = "[Service]\nMemoryDenyWriteExecute=no\n"
APT = "apt-get -y --no-install-recommends -o Dpkg::Use-Pty=0"
MESSAGES = ["Floods cut the road from Sylhet to Sunamganj.", "Smoke over Chico, California.", "Nothing to report."]
LATER_MESSAGE = "The bridge in Kathmandu is open."


def expect(holds: object, claim: str, evidence: object = "") -> None:
    if not holds:
        raise Failure(f"it is not so that {claim}\n{evidence}".strip())
    print(f"ok  {claim}", flush=True)


@dataclass(frozen=True)
class Board:
    """A system with the released package in /released, and the new ones in /new."""

    system: Container

    def install(self, packages: str = "/new/toposift_*.deb", options: str = "") -> str:
        # The empty line takes dpkg's default, if it asks about changed settings.
        return self.system.run(f"{APT} install {options} {packages}", "\n")

    def install_again(self) -> str:
        return self.install(options="--reinstall")

    def has_new_program(self) -> bool:
        sums = "dpkg-deb --info /new/toposift_*.deb md5sums | grep -E ' usr/(bin|lib)/' | md5sum --check"
        return self.system.succeeds(f"cd /; {sums}") and self.state() == "installed"

    def state(self) -> str:
        return self.system.attempt("dpkg-query --show --showformat='${db:Status-Status}' toposift").stdout

    def unit(self, name: str) -> str:
        return self.system.run(f"systemctl show --property={name} --value toposift.service")

    def process(self) -> int:
        """The station's, or 0."""
        return int(self.unit("MainPID"))

    def edit_settings(self) -> str:
        self.system.run(f"sed -i 's/^# retention = .*/retention = \"400d\"/' {SETTINGS}; grep ^retention {SETTINGS}")
        return self.settings()

    def settings(self) -> str:
        return self.system.run(f"cat {SETTINGS}")

    def stored(self) -> list[object]:
        """Each message, with its places. It fails on a damaged store."""
        records = map(json.loads, self.system.run(f"toposift export --store {STORE}").splitlines())
        return [
            (record["number"], record["text"], [(m["place"] or {}).get("geonameid") for m in record["mentions"]])
            for record in records
        ]

    def send(self, text: str) -> None:
        """Returns once the station has stored it."""
        self.system.run(f'file=$(mktemp {SPOOL}/XXXXXX.txt); chmod 644 "$file"; cat >"$file"', text)
        export = f"toposift export --store {STORE}"
        wait_until(lambda: text in self.system.attempt(export).stdout, f"the station stored “{text}”")

    def expect_store_whole(self, before: list[object]) -> None:
        """Needs the new station to be running."""
        self.send(LATER_MESSAGE)
        after = self.stored()
        claim = f"the new station has the {len(MESSAGES)} old messages with their places, once each, and adds one"
        expect(len(before) == len(MESSAGES) and after[:-1] == before, claim, f"{before}\n{after}")
        with closing(sqlite3.connect(f"file:{self.system.root}{STORE}?mode=ro", uri=True)) as store:
            faults = store.execute("PRAGMA integrity_check").fetchall()
        expect(faults == [("ok",)], "SQLite finds the store whole", faults)

    def expect_purge(self) -> None:
        checksum = f"md5sum {STORE}"
        before, said = self.system.run(checksum), self.system.run(f"{APT} purge toposift")
        expect(self.system.run(checksum) == before and "are kept" in said, "a purge keeps the store, and says so", said)
        left = self.system.run("find /etc /usr /var/lib/systemd /var/lib/dpkg -name '*toposift*'")
        expect(not left, "it leaves no settings, links or other files", left)


def first_installation(board: Board) -> None:
    system = board.system
    board.install("/new/*.deb")
    changed = system.run("dpkg --verify toposift libtoposift0 libtoposift-dev")
    expect(board.has_new_program() and not changed, "all three install, and their files have their checksums", changed)
    expect(board.unit("UnitFileState") == "disabled" and not board.process(), "the station is not enabled or started")
    expect("1185099" in system.run("toposift parse", MESSAGES[0]), "the program finds Sylhet")
    # This machine's ldconfig passes over ARM's libraries, so ARM's loader is asked.
    loaded = system.run("/lib/ld-linux-a*.so.? --list /usr/lib/*/libtoposift.so")
    expect("libc.so.6 =>" in loaded, "the library loads with the dependencies that apt chose", loaded)
    system.run(f"{APT} purge libtoposift0")
    gone = not system.run("find /usr -name 'libtoposift*' -o -name toposift.h")
    expect(gone and board.has_new_program(), "libtoposift0 takes libtoposift-dev with it, and leaves the programs")

    system.run(f"{APT} purge toposift; systemctl mask toposift")
    board.install()
    expect(board.has_new_program() and board.unit("UnitFileState") == "masked", "it installs with the unit masked")
    system.run(f"{APT} purge toposift")
    expect(system.succeeds("test -L /etc/systemd/system/toposift.service"), "it is purged so too, and the mask stays")


def upgrade_while_masked(board: Board) -> None:
    board.install("/released/*.deb")
    settings, before = board.edit_settings(), fill_store_under_systemd(board)
    board.system.run("systemctl mask --now toposift")
    board.install()
    expect(board.has_new_program() and board.settings() == settings, "it upgrades, and keeps the edited settings")
    expect(board.unit("UnitFileState") == "masked" and not board.process(), "the station stays masked and stopped")
    board.system.run("systemctl unmask toposift; systemctl start toposift")
    board.expect_store_whole(before)


def fill_store_under_systemd(board: Board) -> list[object]:
    board.system.run("systemctl enable --now toposift")
    for text in MESSAGES:
        board.send(text)
    return board.stored()


def upgrade_while_running(board: Board) -> None:
    system = board.system
    board.install("/released/*.deb")
    settings, before = board.edit_settings(), fill_store_under_systemd(board)
    old = board.process()
    board.install()
    expect(board.has_new_program() and board.settings() == settings, "it upgrades, and keeps the edited settings")
    wait_until(lambda: board.unit("ActiveState") != "activating", "the station had started")
    is_restarted = board.process() not in [0, old]
    expect(is_restarted and board.unit("NeedDaemonReload") == "no", "the station is restarted, by the new unit")
    expect(board.unit("UnitFileState") == "enabled", "it stays enabled")
    board.expect_store_whole(before)
    running = board.process()
    system.run("systemctl reload toposift")
    wait_until(lambda: "toposift: reloaded" in system.run("journalctl --unit=toposift"), "the station had reloaded")
    expect(board.process() == running, "it reloads its settings, and runs on")

    troubled_restarts(board)

    system.run(f"systemctl restart toposift; {APT} remove toposift")
    expect(not board.process() and not system.succeeds("test -e /usr/bin/toposift"), "a removal stops the station")
    expect(board.settings() == settings and system.succeeds(f"test -s {STORE}"), "it keeps the settings and the store")
    board.install()
    expect(not board.process() and board.unit("UnitFileState") == "enabled", "installed again, it waits for the boot")
    board.expect_purge()


def troubled_restarts(board: Board) -> None:
    """With a station that is enabled and running. `install_again` fails if a script does."""
    system, running = board.system, board.process()
    system.write("/usr/sbin/policy-rc.d", "#!/bin/sh\nexit 101\n")
    system.run("chmod +x /usr/sbin/policy-rc.d")
    board.install_again()
    expect(board.process() == running, "policy-rc.d can forbid the restart")

    system.run("rm /usr/sbin/policy-rc.d; systemctl mask toposift")
    said = board.install_again()
    expect(board.process() == running, "a station that runs though masked is left running", said)
    system.run("systemctl unmask toposift")

    for command, report in [("/bin/sleep infinity", "still starting"), ("/bin/false", "could not be restarted")]:
        system.write(f"{DROP_INS}/trouble.conf", f"[Service]\nExecStartPre={command}\n")
        said = board.install_again()
        expect(report in said, f"with {command} before the start, an upgrade succeeds and says “{report}”", said)
        system.run(f"rm {DROP_INS}/trouble.conf; systemctl daemon-reload; systemctl stop toposift")
        system.run("systemctl start toposift")

    system.run("systemctl stop toposift")
    board.install_again()
    expect(not board.process(), "a station that is enabled but stopped stays stopped")


def upgrade_without_systemd(board: Board) -> None:
    system = board.system
    start = f"cd /var/lib/toposift; toposift watch --config {SETTINGS} >/run/log 2>&1 & echo $! >/run/station"
    # Nothing reaps an orphan here, so the lock tells when it has ended.
    stop = f'kill "$(cat /run/station)"; flock {STORE}-lock true'
    board.install("/released/*.deb")
    settings = board.edit_settings()
    system.run(f"mkdir /var/lib/toposift; systemctl enable toposift; {start}")
    for text in MESSAGES:
        board.send(text)
    system.run(stop)
    before = board.stored()
    board.install()
    expect(board.has_new_program() and board.settings() == settings, "it upgrades, and keeps the edited settings")
    expect(system.succeeds(f"test -e {ENABLED}"), "the link that enables the station still leads to its unit")
    system.run(start)
    board.expect_store_whole(before)
    system.run(f"{stop}; {APT} remove toposift")
    expect(board.state() == "config-files" and board.settings() == settings, "a removal keeps the settings")
    board.expect_purge()


def on_an_earlier_cpu(board: Board) -> None:
    """The packages have those boards' scripts, and a stand-in for the programs."""
    system = board.system
    for name, earlier, right, later in [("pi-5", "Pi 3 or 4", "pi-4", "Pi 5"), ("pi-2", "Pi Zero", "pi-zero", "Pi 2")]:
        built_for, root = profile.load(name), system.root / name / "root"
        architecture = built_for.architecture.debian
        package.lay_out_station(root)
        debs.put(root / "usr/bin/toposift", "")
        install = f"{APT} install /{name}/{debs.of_programs(built_for, '0.1.0', root).name}"
        system.write("/run/cpuinfo", CPUINFO[architecture][earlier])
        system.run(f"dpkg --add-architecture {architecture}; mount --bind /run/cpuinfo /proc/cpuinfo")
        run = system.attempt(install)
        refused = run.returncode and not system.succeeds("test -e /usr/bin/toposift || test -e /etc/toposift")
        claim = f"on a {earlier}, {name} is refused with nothing unpacked, and {right} is named"
        expect(refused and f"install the {right} package" in run.stdout, claim, run.stdout)
        system.run(f"TOPOSIFT_SKIP_CPU_CHECK=1 {install}")
        expect(board.state() == "installed", "TOPOSIFT_SKIP_CPU_CHECK lets it in")
        system.write("/run/cpuinfo", CPUINFO[architecture][later])
        system.run(f"{APT} purge toposift; {install}")
        expect(board.state() == "installed", f"it installs on a {later}")
        system.run(f"{APT} purge toposift; umount /proc/cpuinfo")


# Each with whether systemd runs.
TRIALS = [
    (first_installation, True),
    (upgrade_while_running, True),
    (upgrade_while_masked, True),
    (upgrade_without_systemd, False),
    (on_an_earlier_cpu, False),
]


def field(deb: Path, name: str) -> str:
    return subprocess.check_output(["dpkg-deb", "--field", deb, name], text=True).strip()


def new_packages(folder: Path) -> list[Path]:
    found = {name: [*folder.glob(f"{name}_*.deb")] for name in [debs.PROGRAM, debs.LIBRARY, debs.DEVELOPMENT]}
    for name, paths in found.items():
        if len(paths) != 1:
            raise Failure(f"expected one {name}_*.deb in {folder}, and found {len(paths)}")
    return [paths[0] for paths in found.values()]


def run_trial(
    trial: Callable[[Board], None], with_systemd: bool, system: Path, packages: dict[str, list[Path]]
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "root")
        subprocess.run(["cp", "--archive", system, root], check=True)
        for place, paths in packages.items():
            (root / place).mkdir()
            for path in paths:
                shutil.copy(path, root / place)
        with container.started(root, with_systemd) as running:
            running.run(f"mkdir -p {SPOOL}")
            running.write("/run/systemd/system.control/toposift.service.d/qemu.conf", FOR_QEMU)
            trial(Board(running))


def check_install() -> None:
    """Installs, upgrades, removes and purges a board's packages in a Debian system of its own. It needs root."""
    parser = argparse.ArgumentParser(description=check_install.__doc__)
    parser.add_argument("released", metavar="RELEASED", type=Path, help="the released toposift .deb to upgrade from")
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="with the same board's three new packages")
    parser.add_argument("--suite", default="bookworm", help="Debian's release [default: bookworm]")
    parser.add_argument("--mirror", metavar="URL", default="http://deb.debian.org/debian", help="[default: Debian's]")
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="keep the bare system here, for the next run")
    arguments = parser.parse_args()
    packages = {"released": [arguments.released], "new": new_packages(arguments.folder)}
    architecture = field(packages["new"][0], "Architecture")
    if field(arguments.released, "Architecture") != architecture:
        raise Failure(f"{arguments.released} is not for {architecture}")
    if os.geteuid() != 0:
        raise Failure("it needs root")
    with tempfile.TemporaryDirectory() as folder:
        system = (arguments.keep or Path(folder, "system")).resolve()
        container.bootstrap(system, arguments.suite, arguments.mirror, architecture)
        for trial, with_systemd in TRIALS:
            print(f"{arguments.suite}: {trial.__name__.replace('_', ' ')}", flush=True)
            run_trial(trial, with_systemd, system, packages)
