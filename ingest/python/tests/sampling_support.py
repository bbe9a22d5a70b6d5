"""Runs programs as `rankgrove run` does, and reads their sampled trees."""

import os
import subprocess
import sys
import textwrap
import unittest
from pathlib import Path

from support import SOURCES, Job, RecorderTest, read_spool

BOOT = str(Path(SOURCES, "rankgrove", "_boot"))

# With this library preloaded, the same tests hold for the trees that C keeps.
LIBRARY = os.environ.get("RANKGROVE_TEST_LIBRARY", "")

# Work is given in CPU time, so that it gets as many samples on a starved machine.
PREAMBLE = """\
import os, sys, time

def burn(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        sum(range(100))

def nap(seconds):
    time.sleep(seconds)

"""


class SampledJob(Job):
    def seconds(self, *parts, thread=None):
        """At and below the paths that have all these parts."""
        totals = self.total("time", thread=thread)
        return sum(value for path, value in totals.items() if all(part in path for part in parts))

    def running(self, part, thread=None):
        return self.seconds(part, thread=thread) - self.seconds(part, "(blocked)", thread=thread)

    def metadata(self):
        return {name: text for one in self.fragments for name, text in one["metadata"].items()}

    def ends(self):
        """The job's name, the rank and the rank count of each life that has finished."""
        lasts = (one for one in self.fragments if one["last"])
        return sorted((one["job"].split("@")[0], one["rank"], one["rankCount"]) for one in lasts)


@unittest.skipUnless(sys.platform == "linux", "sampling needs Linux")
class SamplingTest(RecorderTest):
    def setUp(self):
        super().setUp()
        self.sampled = {"PYTHONPATH": BOOT, "RANKGROVE_SAMPLE": "200", "LD_PRELOAD": LIBRARY}
        del os.environ["PYTHONPATH"]

    def write(self, text, name="train.py"):
        file = self.directory / name
        file.parent.mkdir(exist_ok=True)
        file.write_text(PREAMBLE + textwrap.dedent(text))
        return file

    def python(self, *arguments, is_sampled=True, **variables):
        environment = {**os.environ, **(self.sampled if is_sampled else {}), **variables}
        command = [sys.executable, *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)

    def sample(self, text, *arguments, **variables):
        done = self.python(self.write(text), *arguments, **variables)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.output = done.stdout
        return self.spooled()

    def spooled(self):
        return SampledJob(read_spool(self.spool))

    def assert_unchanged(self, text, *options):
        """Returns what the program has printed."""
        program = self.write(text)
        plain, sampled = (
            (done.returncode, done.stdout, done.stderr)
            for done in (self.python(*options, program, is_sampled=on) for on in (False, True))
        )
        self.assertEqual(sampled, plain)
        self.assertIn("program", self.spooled().total())
        return plain[1] + plain[2]
