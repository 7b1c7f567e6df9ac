"""Laziness, threads, processes and Ctrl-C."""

import itertools
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import toposift
from toposift import Geoparser

# Only a call that hangs, or that ignores a signal, comes near this many seconds.
PATIENCE = 60


def test_one_thread_reads_nothing_ahead_and_more_read_a_batch():
    read = itertools.count()
    results = Geoparser().parse_many(f"Message {number}" for number in read)
    assert [next(results).text, next(results).text, next(read)] == ["Message 0", "Message 1", 2]
    assert next(Geoparser().parse_many(itertools.repeat(""), threads=2)).id == "0"


@pytest.mark.parametrize("threads", [0, 3, 10**30])
def test_threads_change_no_result_or_order(threads, texts):
    texts = texts[:20] if threads > 3 else texts + [None] * 7000 + texts[:20]
    geoparser = Geoparser()
    assert list(geoparser.parse_many(texts, threads=threads)) == list(geoparser.parse_many(texts))


def test_python_threads_share_a_geoparser(texts):
    geoparser = Geoparser()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(geoparser.parse, texts)) == list(map(geoparser.parse, texts))


@pytest.mark.parametrize("threads", [1, 2])
def test_the_gil_is_released(threads):
    """With no switch on a timer, the other thread can only run while the parser has let go of the GIL."""
    results = Geoparser().parse_many(["Floods in Sylhet. " * 500] * 200, threads=threads)
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        go.set()
        assert any(ran for _ in results)
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes(method, texts):
    geoparser, texts, stop = Geoparser(near="Texas"), texts[:12], threading.Event()

    def keep_busy():
        while not stop.is_set():
            list(Geoparser().parse_many(texts, threads=2))
            toposift.parse(texts[0])

    busy = threading.Thread(target=keep_busy)
    busy.start()
    try:
        with multiprocessing.get_context(method).Pool(2) as pool:
            for parse in (geoparser.parse, toposift.parse):
                assert pool.map_async(parse, texts, chunksize=1).get(PATIENCE) == list(map(parse, texts))
    finally:
        stop.set()
        busy.join()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_finish_an_iterator_with_threads():
    results = Geoparser().parse_many([None] * 5000 + ["Fire in Lisbon."], threads=2)
    next(results)
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(len(list(results)[-1].focus.name)))
    child.start()
    child.join(PATIENCE)
    assert child.exitcode == len("Lisbon")


def test_a_thread_with_a_small_stack_can_be_the_first_to_parse():
    geoparser, found = Geoparser(), []
    usual = threading.stack_size(256 << 10)
    thread = threading.Thread(target=lambda: found.append(geoparser.parse("Floods in Sylhet").focus.country))
    thread.start()
    threading.stack_size(usual)
    thread.join()
    assert found == ["BD"]


def test_a_file_that_has_gone_is_an_error_of_the_call_and_not_of_unpickling(tmp_path):
    file = tmp_path / "camps.csv"
    file.write_text("name,lat,lon\nCamp Alpha,24.9,91.87\n")
    pickled = pickle.dumps(Geoparser(places=file))
    file.unlink()
    geoparser = pickle.loads(pickled)
    with pytest.raises(FileNotFoundError):
        geoparser.parse("")


def test_a_pickled_geoparser_finds_its_files_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "camps.csv").write_text("name,lat,lon\nCamp Alpha,24.9,91.87\n")
    pickles = [pickle.dumps(Geoparser(places="camps.csv")), pickle.dumps(Geoparser())]
    os.chdir("/")
    found = [pickle.loads(each).parse("Boats reached Camp Alpha.").focus for each in pickles * 2]
    assert [bool(place and place.lat == 24.9) for place in found] == [True, False, True, False]


@pytest.mark.parametrize(
    "call",
    [
        "geoparser.parse(long)",
        "geoparser.parse('and so the day went on. ' * 4_000_000)",
        "geoparser.resolve(long, [(10, 16)])",
        "list(geoparser.parse_many([long] * 2, threads=2))",
        "list(geoparser.parse_many(itertools.repeat('Floods in Sylhet.')))",
    ],
)
def test_ctrl_c_stops_a_call(call):
    """An exception that came only after the work would take minutes of a debug build."""
    program = f"""
import itertools, os, signal, threading, toposift
signal.signal(signal.SIGINT, signal.default_int_handler)
geoparser, long = toposift.Geoparser(), "Floods in Sylhet. " * 5_000_000
threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    {call}
except KeyboardInterrupt:
    print(geoparser.parse("Fire in Lisbon.").focus.name, flush=True)
    raise
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert (run.stdout, run.returncode) == ("Lisbon\n", -signal.SIGINT)
