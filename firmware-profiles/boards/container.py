"""Runs a Debian system of this machine's architecture in namespaces of its own, where ARM programs run under QEMU."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .profile import Failure

# Only a bound on a hang.
PATIENCE_SECONDS = 600
ENVIRONMENT = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "DEBIAN_FRONTEND": "noninteractive", "container": "toposift"}


def wait_until(holds: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            raise Failure(f"waited in vain until {what}")
        time.sleep(0.5)


def bootstrap(root: Path, suite: str, mirror: str, architecture: str) -> None:
    """Also fetches what the libraries of `architecture` depend on, since the container has no network."""
    done = root / f"bootstrapped-{suite}-{architecture}"
    if done.exists():
        return
    if root.exists() and any(root.iterdir()):
        raise Failure(f"{root} is not empty, and is no whole system of {suite} for {architecture}")
    inside = ["chroot", str(root)]
    for command in [
        ["debootstrap", "--variant=minbase", "--include=systemd,dbus", suite, str(root), mirror],
        [*inside, "dpkg", "--add-architecture", architecture],
        [*inside, "apt-get", "update"],
        [
            *inside,
            "apt-get",
            "install",
            "-y",
            "--download-only",
            "--no-install-recommends",
            f"libc6-dev:{architecture}",
        ],
    ]:
        subprocess.run(["unshare", "--mount", *command], stdout=subprocess.DEVNULL, check=True)
    done.touch()


@dataclass(frozen=True)
class Container:
    root: Path
    first_process: int

    def attempt(self, script: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        """Its `stdout` has the errors too."""
        command = ["nsenter", "--all", f"--target={self.first_process}", "sh", "-ec", f"exec 2>&1\n{script}"]
        return subprocess.run(command, input=stdin, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True, check=False)

    def succeeds(self, script: str) -> bool:
        return self.attempt(script).returncode == 0

    def run(self, script: str, stdin: str = "") -> str:
        run = self.attempt(script, stdin)
        if run.returncode:
            raise Failure(f"`{script}` ended with status {run.returncode}:\n{run.stdout}")
        return run.stdout.strip()

    def write(self, path: str, text: str) -> None:
        self.run(f'mkdir -p "$(dirname {path})"; cat >{path}', text)


@contextmanager
def control_group() -> Iterator[Path]:
    """One below our own, for the container's systemd to manage."""
    mounts = subprocess.check_output(["findmnt", "--types=cgroup2", "--noheadings", "--output=TARGET"], text=True)
    own = next(line[3:] for line in Path("/proc/self/cgroup").read_text().splitlines() if line.startswith("0::"))
    group = Path(mounts.split()[0] + own, f"toposift-check-{os.getpid()}")
    group.mkdir()
    try:
        yield group
    finally:
        wait_until(lambda: "populated 0" in (group / "cgroup.events").read_text(), "the container had ended")
        for folder, _, _ in os.walk(group, topdown=False):
            os.rmdir(folder)


@contextmanager
def started(root: Path, with_systemd: bool) -> Iterator[Container]:
    first = ["/lib/systemd/systemd"] if with_systemd else ["sleep", "infinity"]
    # It waits while we map its users and move it to its control group.
    command = ["unshare", "--user", "sh", "-c", 'echo; read -r go && exec "$@" >/dev/null', "sh"]
    command += ["unshare", "--mount", "--pid", "--net", "--uts", "--ipc", "--cgroup", "--kill-child"]
    command += ["sh", str(Path(__file__).with_suffix(".sh")), str(root), *first]
    pipe = subprocess.PIPE
    with control_group() as group, subprocess.Popen(command, stdin=pipe, stdout=pipe, env=ENVIRONMENT) as outer:
        try:
            assert outer.stdin and outer.stdout
            outer.stdout.readline()
            for kind in ["uid", "gid"]:
                Path(f"/proc/{outer.pid}/{kind}_map").write_text("0 0 65536\n")
            (group / "cgroup.procs").write_text(str(outer.pid))
            outer.stdin.write(b"\n")
            outer.stdin.close()
            container = Container(root, entered(outer))
            if with_systemd:
                state = "systemctl is-system-running"
                wait_until(lambda: container.attempt(state).stdout.strip() in ["running", "degraded"], "systemd ran")
            yield container
        finally:
            outer.kill()


def entered(outer: subprocess.Popen[bytes]) -> int:
    """Returns the container's first process, once it has left the host's files."""
    while outer.poll() is None:
        children = subprocess.run(["pgrep", f"--parent={outer.pid}"], stdout=subprocess.PIPE, text=True, check=False)
        for child in children.stdout.split():
            if Path(f"/proc/{child}/root/run/entered").exists():
                return int(child)
        time.sleep(0.1)
    raise Failure("the container did not start; it needs Linux 6.7 and qemu-user-static")
