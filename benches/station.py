"""Long trials of the station, on Linux. Each prints its figures, and the exit status is 1 if one misses its limit.

python3 benches/station.py target/release/toposift [kills] [full-disk] [million] [latency] [backlog] [idle] [model]
"""

import argparse
import gzip
import json
import os
import random
import re
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

TOWNS = ["Sylhet", "Chico", "Kisumu", "Léogâne", "Pokhara", "Blantyre", "Tacloban", "Nakuru", "Beira", "Oroville"]
TROUBLES = ["Floods", "Fire", "Landslide", "Bridge down", "Power cut", "Boats needed"]
FIRST_TIME = datetime(2025, 1, 1, tzinfo=UTC)


def message(number: int) -> str:
    return f"{TROUBLES[number % 6]} in {TOWNS[number % 10]}, {number % 97} people waiting, report {number}"


def require(holds: bool, claim: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {claim}")


def wait_until(holds: Callable[[], object], claim: str, seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        require(time.monotonic() < deadline, claim)
        time.sleep(0.05)


class Station:
    def __init__(self, binary: Path, folder: Path, arguments: tuple[str, ...]) -> None:
        self.log = folder / "stderr"
        with self.log.open("w") as log:
            self.process = subprocess.Popen([binary, "watch", *arguments, "--listen", "0"], cwd=folder, stderr=log)

    def wait_for_log(self, words: str) -> None:
        wait_until(lambda: words in self.log.read_text(), f"it says {words!r}", 120)

    def get(self, path: str, body: bytes | None = None) -> Any:
        self.wait_for_log("listening on")
        address = re.findall(r"http://[\d.:]+", self.log.read_text())[0]
        try:
            return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address + path, body))
        except urllib.error.HTTPError as refusal:
            return json.load(refusal)

    def wait_for(self, count: int) -> None:
        wait_until(lambda: self.get("/health")["messages"] >= count, f"{count} messages are stored")
        time.sleep(1)
        wait_until(lambda: self.get("/health")["lag"]["files"] == 0, "it catches up")

    def anonymous_mb(self) -> float:
        return (
            int(re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) * 1024 / 1e6
        )

    def written_kb(self) -> float:
        return (
            int(
                re.findall(r"wchar: (\d+)", Path(f"/proc/{self.process.pid}/task/{self.process.pid}/io").read_text())[0]
            )
            / 1e3
        )

    def cpu_seconds(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


@contextmanager
def running(binary: Path, folder: Path, *arguments: str) -> Iterator[Station]:
    """It ends with SIGKILL."""
    station = Station(binary, folder, arguments)
    try:
        yield station
    finally:
        station.process.kill()
        station.process.wait()


def check_store(store: Path, count: int) -> None:
    with closing(sqlite3.connect(store)) as db:
        stored = Counter(text for (text,) in db.execute("SELECT text FROM messages"))
        sent = Counter(map(message, range(count)))
        lost, repeated = (sent - stored).total(), (stored - sent).total()
        integrity = db.execute("PRAGMA integrity_check").fetchall()
        db.execute("INSERT INTO toposift_words (toposift_words, rank) VALUES ('integrity-check', 1)")
    print(f"  {count} sent, {lost} lost, {repeated} repeated or garbled; integrity check: {integrity[0][0]}")
    for text in list(stored - sent)[:5]:
        print(f"    {'repeated' if text in sent else 'garbled'}: {text!r}")
    require(lost == repeated == 0 and integrity == [("ok",)], "each message is stored once, in a sound store")


def rotate(log: Path, way: str) -> None:
    """As logrotate does, with every earlier file moved up by one."""
    earlier = {int(path.name.split(".")[2]): path for path in log.parent.glob(f"{log.name}.*")}
    for number, path in sorted(earlier.items(), reverse=True):
        path.rename(f"{log}.{number + 1}{'.gz' if path.suffix == '.gz' else ''}")
    if way == "copytruncate":
        shutil.copyfile(log, f"{log}.1")
        os.truncate(log, 0)
    else:
        log.rename(f"{log}.1")
    if way == "compress":
        with open(f"{log}.1", "rb") as plain, gzip.open(f"{log}.1.gz", "wb") as packed:
            shutil.copyfileobj(plain, packed)
        os.remove(f"{log}.1")


def kills(binary: Path, folder: Path, seed: int) -> None:
    count, rounds, log = 100_000, 200, folder / "pager.log"
    log.touch()
    permits, rotations = threading.Semaphore(0), Counter[str]()

    def write() -> None:
        chance, share = random.Random(seed), count // rounds
        for first in range(0, count, share):
            permits.acquire()
            lines = "".join(f"{message(number)}\n" for number in range(first, first + share)).encode()
            cuts = sorted(chance.sample(range(len(lines)), 9))
            for start, end in zip([0, *cuts], [*cuts, len(lines)], strict=True):
                with log.open("ab") as file:
                    file.write(lines[start:end])
                time.sleep(chance.uniform(0, 0.08))
            if chance.random() < 0.25:
                way = chance.choice(["rename", "compress", "copytruncate"])
                rotate(log, way)
                rotations[way] += 1

    writer, chance, progress = threading.Thread(target=write, daemon=True), random.Random(-seed - 1), set()
    writer.start()
    for _ in range(rounds):
        with running(binary, folder, "pager.log", "--commit-every", chance.choice(["0s", "0.5s"])) as station:
            # Most kills are to come while it works, however slowly it starts.
            if chance.random() < 0.85:
                station.wait_for_log("watching")
            permits.release()
            time.sleep(chance.uniform(0, 1.2))
            require(station.process.poll() is None, "it runs until it is killed")
        progress.update(re.findall(r"holds (\d+)", station.log.read_text()))
    writer.join()
    with running(binary, folder, "pager.log") as station:
        station.wait_for(count)
    print(f"  {rounds} kills, at {len(progress)} different sizes of the store; rotations: {dict(rotations)}")
    check_store(folder / "station.gpkg", count)


def full_disk(binary: Path, folder: Path, seed: int) -> None:
    if "TOPOSIFT_OWN_MOUNTS" not in os.environ:
        again = ["unshare", "--map-root-user", "--mount", sys.executable, __file__, str(binary), "full-disk"]
        output = subprocess.run(
            again, check=False, env={**os.environ, "TOPOSIFT_OWN_MOUNTS": ""}, stdout=subprocess.PIPE, text=True
        )
        print(output.stdout.partition("\n")[2], end="")
        return require(output.returncode == 0, "the trial in a mount namespace of its own")
    disk, log, sent = folder / "disk", folder / "pager.log", 0
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk], check=True)

    def send(count: int) -> None:
        nonlocal sent
        with log.open("a") as file:
            file.writelines(f"{message(number)}\n" for number in range(sent, sent + count))
        sent += count

    def fill(room: int) -> None:
        (disk / "ballast").write_bytes(bytes(max(shutil.disk_usage(disk).free - room, 0)))

    try:
        send(100)
        # Full before there is a store, before it is opened again, and twice while the station runs.
        for rooms in ([0], [0, 0, random.Random(seed).randrange(40_000)]):
            fill(rooms[0])
            with running(binary, folder, "pager.log", "--store", "disk/station.gpkg") as station:
                for outage, room in enumerate(rooms, 1):
                    if outage > 1:
                        fill(room)
                    while station.log.read_text().count("the disk is full") < outage:
                        require(station.process.poll() is None and sent < 9000, "it says that the disk is full")
                        send(50)
                        time.sleep(0.5)
                    rotate(log, "rename")
                    send(50)
                    require(outage == 1 or station.get("/health")["status"] == "failing", "/health tells of it")
                    (disk / "ballast").unlink()
                    station.wait_for(sent)
                    require(station.get("/health")["status"] == "ok", "it carries on")
        print(f"  4 outages, each reported as: {re.findall('.*is full.*', station.log.read_text())[0]}")
        check_store(disk / "station.gpkg", sent)
    finally:
        subprocess.run(["umount", disk], check=True)


def million(binary: Path, folder: Path, seed: int) -> None:
    count, log, peaks = 1_000_000, folder / "reports.jsonl", [0.0] * 10
    with log.open("w") as file:
        for number in range(count):
            sent = (FIRST_TIME + timedelta(seconds=30 * number)).isoformat()
            file.write(json.dumps({"id": number, "time": sent, "text": message(number)}) + "\n")
    with running(binary, folder, log.name) as station:
        station.get("/messages?format=page")
        while (stored := station.get("/health")["messages"]) < count:
            # As an open page would.
            station.get("/messages?format=page&limit=100")
            peaks[stored * 10 // count] = max(peaks[stored * 10 // count], station.anonymous_mb())
            time.sleep(0.25)
        size = (folder / "station.gpkg").stat().st_size
        print(f"  {count / station.cpu_seconds():.0f} messages a CPU second; {size / count:.0f} bytes a message")
        print(f"  most anonymous MB in each tenth: {' '.join(f'{peak:.1f}' for peak in peaks)}")
        slowest = 0.0
        for query in [
            "",
            "limit=1000",
            "format=geojson",
            "before=500000",
            "since=2025-03-01&until=2025-03-02",
            "until=2025-06-01&min_confidence=0.5",
            "min_confidence=1",
            "text=people",
            "text=peo*",
            "text=peo*+wai*+rep*&format=page&limit=500",
            "text=123456",
            "text=100*",
            "text=floods+chico",
            "text=people+waiting+report&until=2025-02-01&min_confidence=1",
            "near=Sylhet",
            "near=-0.1,34.76,5&before=500000",
            "near=10,10,100",
            "near=Kenya&text=fire",
            "near=Kisumu&text=123456",
            "near=0,0,20000&limit=1000",
            "bbox=91,24,92,25&format=geojson",
            "bbox=-180,-90,180,90&until=2025-01-02",
            "bbox=34.77,-1,35,0",
            "only=unsure",
        ]:
            times, cpu = [], station.cpu_seconds()
            for _ in range(21):
                started = time.perf_counter()
                station.get(f"/messages?{query}")
                times.append(1000 * (time.perf_counter() - started))
            median, cpu_ms = statistics.median(times), 1000 * (station.cpu_seconds() - cpu) / len(times)
            print(f"  {median:5.1f} ms median, {max(times):5.1f} longest, {cpu_ms:5.1f} of CPU: /messages?{query}")
            slowest = max(slowest, median, cpu_ms)
        peaks.append(station.anonymous_mb())
        print(f"  {peaks[-1]:.1f} MB after those")
    require(max(peaks) < 32 and peaks[9] < 1.15 * peaks[1], "memory stays flat and under 32 MB")
    require(slowest < 100, "a page takes under 100 ms")


def latency(binary: Path, folder: Path, seed: int) -> None:
    chance, latest = random.Random(seed), 0
    (folder / "spool").mkdir()
    (folder / "pager.log").touch()
    with running(binary, folder, "pager.log", "spool") as station:
        station.get("/messages?format=page")
        for kind, name in [("a line", "pager.log"), ("a dropped file", "spool/{}.txt")]:
            times, written = [], station.written_kb()
            for _ in range(50):
                time.sleep(chance.uniform(0, 0.7))
                started = time.perf_counter()
                with (folder / name.format(latest)).open("a") as file:
                    file.write(message(latest) + "\n")
                require(station.get(f"/messages?format=page&after={latest}&wait=30")["messages"] != [], "it comes")
                times.append(time.perf_counter() - started)
                latest += 1
            print(f"  {kind}: {statistics.median(times):.2f} s median, {max(times):.2f} s longest of {len(times)}")
            print(f"    and {(station.written_kb() - written) / len(times):.0f} kB written for each")
            require(max(times) < 1, "a message reaches the page within a second")


def backlogs(count: int) -> dict[str, dict[str, bytes]]:
    """The files of each kind of backlog."""
    texts = [message(number) for number in range(count)]
    lines = "".join(f"{text}\n" for text in texts).encode()
    items = "".join(f"<item><title>{text}</title></item>\n" for text in texts)
    return {
        "a log": {"pager.log": lines},
        "a gzipped log": {"pager.log.1.gz": gzip.compress(lines)},
        "a table": {"a.csv": ("id,text\n" + "".join(f'{n},"{text}"\n' for n, text in enumerate(texts))).encode()},
        "a JSON array": {"a.json": json.dumps([{"text": text} for text in texts]).encode()},
        "a feed": {"a.rss": f'<rss version="2.0"><channel>{items}</channel></rss>'.encode()},
        "50 gzipped logs": {f"{n}.log.gz": gzip.compress("\n".join(texts[n::50]).encode() + b"\n") for n in range(50)},
        "a spool": {f"{number}.txt": text.encode() for number, text in enumerate(texts[: count // 2])},
    }


def wait_of_fresh(station: Station, file: Path, word: str) -> float:
    started = time.perf_counter()
    with file.open("a") as opened:
        opened.write(f"{word} boats to Sylhet\n")
    wait_until(lambda: station.get(f"/messages?text={word}")["messages"], "a fresh message is stored", 60)
    return time.perf_counter() - started


def backlog(binary: Path, folder: Path, seed: int) -> None:
    chance, slowest = random.Random(seed), 0.0
    for kind, files in backlogs(200_000).items():
        for when in ("there at the start", "dropped while it runs"):
            with tempfile.TemporaryDirectory(dir=folder) as name:
                spool, waits = Path(name) / "spool", []
                spool.mkdir()

                def drop(spool: Path = spool, files: dict[str, bytes] = files) -> None:
                    for file, content in files.items():
                        (spool / file).write_bytes(content)

                if when == "there at the start":
                    drop()
                with running(binary, spool.parent, "spool") as station:
                    station.wait_for_log("watching")
                    if when != "there at the start":
                        drop()
                    for number in range(8):
                        fresh = spool / ("pager.log" if number % 2 else f"fresh{number}.txt")
                        waits.append(wait_of_fresh(station, fresh, f"fresh{number}"))
                        time.sleep(chance.uniform(0, 0.3))
                    is_behind = station.get("/health")["lag"]["files"] > 0
            print(f"  {statistics.median(waits):.2f} s median, {max(waits):.2f} s longest: {kind}, {when}", flush=True)
            require(is_behind, "the backlog outlasts the trial")
            slowest = max(slowest, *waits)

    with running(binary, folder) as station:
        station.get("/messages")
        body = ("Floods in Sylhet and Chico. " * 2300).encode()
        posts = [threading.Thread(target=station.get, args=("/parse", body)) for _ in range(50)]
        for post in posts:
            post.start()
        time.sleep(0.3)
        started = time.perf_counter()
        station.get("/messages")
        print(f"  {time.perf_counter() - started:.3f} s for /messages behind 50 requests to parse 64 kB")
        for post in posts:
            post.join()
    require(slowest < 2, "a fresh message is stored within 2 s")


def model(binary: Path, folder: Path, seed: int) -> None:
    runs = 2000
    settings = {"MODEL_BINARY": str(binary), "MODEL_RUNS": str(runs), "MODEL_FIRST_SEED": str(seed * runs)}
    test = ["cargo", "test", "--quiet", "--test", "station", "model::", "--", "--nocapture"]
    outcome = subprocess.run(test, check=False, env={**os.environ, **settings}, cwd=Path(__file__).parents[1])
    require(outcome.returncode == 0, "nothing is lost, and every duplicate is one that the docs name")


def idle(binary: Path, folder: Path, seed: int) -> None:
    count = 30_000
    (folder / "spool").mkdir()
    (folder / "pager.log").touch()
    for number in range(count):
        (folder / "spool" / f"{number}.txt").write_text(message(number))
    with running(binary, folder, "pager.log", "spool") as station:
        station.wait_for(count)
        started, cpu = time.monotonic(), station.cpu_seconds()
        while time.monotonic() < started + 180:
            station.get(f"/messages?format=page&after={count}&wait=25")
        share = 100 * (station.cpu_seconds() - cpu) / (time.monotonic() - started)
        print(
            f"  {share:.2f}% of a core and {station.anonymous_mb():.1f} MB, with a page open and {count} spooled files"
        )
    check_store(folder / "station.gpkg", count)
    require(share < 1, "it uses under 1% of a core")


def main() -> None:
    trials = {
        trial.__name__.replace("_", "-"): trial for trial in (kills, full_disk, million, latency, backlog, idle, model)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("trials", nargs="*", help="all of them, if none is named")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.trials) - set(trials):
        parser.error(f"no such trial: {', '.join(unknown)}")
    for name in arguments.trials or trials:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            trials[name](arguments.binary.resolve(), Path(folder), arguments.seed)


if __name__ == "__main__":
    main()
