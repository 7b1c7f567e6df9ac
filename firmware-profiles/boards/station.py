"""Runs a board's station from start to export."""

import http.client
import json
import re
import subprocess
import threading
from pathlib import Path
from typing import Any

from .emulator import Emulator
from .profile import Failure

# Only a bound on a hang.
PATIENCE_SECONDS = 600


def await_message(port: int, number: int) -> None:
    while True:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("GET", f"/messages?after={number - 1}&wait=30")
        if json.load(connection.getresponse())["messages"]:
            return


def watch_and_export(emulator: Emulator, folder: Path, lines: list[str]) -> list[dict[str, Any]]:
    """Appends each line to a log once the one before is served, sends SIGTERM, and returns what was stored."""
    log, store = folder / "pager.log", folder / "station.gpkg"
    log.touch()
    command = emulator.command("watch", log, "--store", store, "--listen", "127.0.0.1:0")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as station:
        assert station.stderr
        watchdog = threading.Timer(PATIENCE_SECONDS, station.kill)
        watchdog.start()
        try:
            said = ""
            while not (address := re.search(r"127\.0\.0\.1:(\d+)", said)):
                if not (line := station.stderr.readline()):
                    raise Failure(f"{emulator}: the station did not start: {said}")
                said += line
            for number, line in enumerate(lines, 1):
                with log.open("a", encoding="utf-8") as file:
                    print(line, file=file)
                await_message(int(address[1]), number)
            station.terminate()
            said += station.stderr.read()
            if station.wait() != 0:
                raise Failure(f"{emulator}: SIGTERM ended the station with status {station.returncode}: {said}")
        finally:
            watchdog.cancel()
            station.kill()
    return [json.loads(line) for line in emulator.output("export", "--store", store).splitlines()]
