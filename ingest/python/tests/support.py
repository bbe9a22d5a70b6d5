"""A spool directory, a stand-in for the server, and a plain merge of what they receive."""

import http.server
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
import textwrap
import threading
import time
import unittest
import zlib
from collections import Counter
from pathlib import Path
from unittest import mock

import plain_avro
import rankgrove
from rankgrove import _deltas, _log, _regions, _tree

SOURCES = str(Path(rankgrove.__file__).resolve().parents[1])
END = struct.pack("<II", 0, 0xFFFFFFFF)


def read_segment(file):
    content, at, records = file.read_bytes(), 8, []
    assert b"RGSPOOL1".startswith(content[:8])
    while at + 8 <= len(content) and content[at:] != END:
        length, crc = struct.unpack_from("<II", content, at)
        payload = content[at + 8 : at + 8 + length]
        if len(payload) < length:
            break
        assert zlib.crc32(payload) == crc
        (record,) = plain_avro.decode(payload)
        records.append(record)
        at += 8 + length
    return records


def read_spool(directory):
    """In the order in which `watch` sends them."""
    return [record for file in sorted(directory.glob("*")) for record in read_segment(file)]


class Job:
    """Records without their repeats, which must be the same as the first time."""

    def __init__(self, records):
        distinct = {}
        for record in records:
            fields = ("source", "rank", "thread", "sequence", "part")
            key = ("tracks" in record, *(record[field] for field in fields))
            assert repr(distinct.setdefault(key, record)) == repr(record), f"{key} was used twice"
        self.fragments = [record for record in distinct.values() if "shape" in record]
        self.ranges = [record for record in distinct.values() if "tracks" in record]

    def cells(self, metric="time (inc)", field="values"):
        for fragment in self.fragments:
            for column in fragment["columns"]:
                if column["name"] == metric:
                    for path, number in zip(paths(fragment), column[field]):
                        if not math.isnan(number):
                            yield fragment["thread"], path, number

    def total(self, metric="time (inc)", field="values", thread=None):
        totals = {}
        for its_thread, path, number in self.cells(metric, field):
            if thread in (None, its_thread):
                totals[path] = round(totals.get(path, 0) + number, 9)
        return totals

    def laps(self, thread=None):
        return self.total(field="laps", thread=thread)

    def failures(self):
        """The causes that were reported, each of which must come with a time of just now."""
        causes = set()
        for fragment in self.fragments:
            if report := fragment["metadata"].get("rankgrove.failure"):
                cause, epoch_ms = report.split(" ")
                assert abs(int(epoch_ms) / 1000 - time.time()) < 300, report
                causes.add(cause)
        return causes

    def count(self, field):
        return Counter(fragment[field] for fragment in self.fragments)


def paths(fragment):
    found = []
    for label, parent in zip(fragment["shape"]["labels"], fragment["shape"]["parents"]):
        found.append(label if parent < 0 else f"{found[parent]}/{label}")
    return found


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


class Server(http.server.ThreadingHTTPServer):
    """Answers every request with `status` and `reply`, and keeps records if `stores` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status, self.stores, self.reply, self.reply_headers = 202, True, {}, {}
        self.records, self.requests = [], []
        self.answering = threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def handle_error(self, request, client_address):
        assert isinstance(sys.exc_info()[1], ConnectionError)

    def close(self):
        self.answering.set()
        self.shutdown()
        self.server_close()


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server, status = self.server, self.server.status
        if server.stores or status == 202:
            server.records += plain_avro.decode(body)
        server.requests.append(self)
        server.answering.wait()
        self.send_response(status)
        for name, value in server.reply_headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(server.reply).encode())

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass


class RecorderTest(unittest.TestCase):
    """Each test has an environment of its own, whose spool directory keeps it off any server."""

    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.directory)
        self.spool = self.directory / "spool"
        self.temporary = self.directory / "tmp"
        self.temporary.mkdir()
        environment = {
            "RANKGROVE_SPOOL": str(self.spool),
            "TMPDIR": str(self.temporary),
            "PYTHONPATH": SOURCES,
        }
        for name in {"LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPYCACHEPREFIX"} & os.environ.keys():
            environment[name] = os.environ[name]
        self.enter(mock.patch.dict(os.environ, environment, clear=True))
        self.enter(mock.patch.object(_log, "_given", set()))
        self.addCleanup(rankgrove.stop)

    def enter(self, context):
        self.addCleanup(context.__exit__, None, None, None)
        return context.__enter__()

    def use_server(self):
        server = Server()
        self.addCleanup(server.close)
        self.addCleanup(rankgrove.stop)
        os.environ["RANKGROVE_SERVER"] = server.url
        del os.environ["RANKGROVE_SPOOL"]
        return server

    def use_own_clock(self):
        """Time then passes only by `tick`."""
        self.now_ns = 10**9
        for module in (_regions, _deltas, _tree, time):
            self.enter(mock.patch.object(module, "perf_counter_ns", lambda: self.now_ns))

    def tick(self, seconds):
        self.now_ns += seconds * 10**9

    def spooled(self):
        return Job(read_spool(self.spool))

    def finish(self):
        rankgrove.stop()
        return self.spooled()

    def next_spool(self):
        """For the next case of a test."""
        self.spool = self.spool.with_name(self.spool.name + "+")
        os.environ["RANKGROVE_SPOOL"] = str(self.spool)

    def command(self, text, *arguments):
        program = self.directory / "program.py"
        program.write_text("import rankgrove\n" + textwrap.dedent(text))
        return [sys.executable, "-S", program, *arguments]

    def run_program(self, text, *arguments):
        command = self.command(text, *arguments)
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done
