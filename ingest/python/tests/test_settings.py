import os
import socket
import time
from unittest import mock

import rankgrove
from rankgrove._settings import Settings
from support import RecorderTest


class SettingsTest(RecorderTest):
    def test_the_job_is_named_after_the_program_and_the_schedulers_run(self):
        for program, environment, job in [
            ("bin/train.py", {}, "train"),
            ("/opt/solver/__main__.py", {"PBS_JOBID": "7.head"}, "solver-7.head"),
            ("train.py", {"SLURM_JOB_ID": "4711", "SLURM_STEP_ID": "0"}, "train-4711.0"),
            ("train.py", {"SLURM_JOB_ID": "4711", "FLUX_JOB_ID": "f1"}, "train-f1"),
            (
                "a.py",
                {"SLURM_JOB_ID": "7", "SLURM_STEP_ID": "0", "OMPI_COMM_WORLD_RANK": "9"},
                "a-7",
            ),
            ("-c", {"RANKGROVE_JOB": " "}, "python"),
            ("train.py", {"RANKGROVE_JOB": " a/b\tc "}, "a_b_c"),
            ("train.py", {"RANKGROVE_JOB": ".."}, "job"),
            ("train.py", {"RANKGROVE_JOB": "x" + "🌲" * 200}, "x" + "🌲" * 99),
        ]:
            with self.subTest(job), mock.patch("sys.argv", [program]):
                self.assertEqual(Settings.find(environment).job, job)

    def test_wrong_variables_are_warnings(self):
        with self.assertLogs("rankgrove") as logs:
            found = Settings.find({"RANKGROVE_INTERVAL": "1e-9", "RANKGROVE_PARAMS": "n = 2,fine,"})
        self.assertEqual((found.interval, found.parameters, len(logs.output)), (1, {"n": "2"}, 2))

    def test_wrong_arguments_are_errors(self):
        for wrong in (
            {"job": "a/b"},
            {"rank": -1},
            {"rank": 4, "rank_count": 4},
            {"interval": 0},
            {"close_timeout": float("nan")},
            {"metadata": {"log": "x" * 100_000}},
        ):
            with self.subTest(list(wrong)), self.assertRaises(ValueError):
                rankgrove.start(**wrong)

    def test_a_long_interval_is_announced(self):
        rankgrove.start("heat", interval=90)
        self.assertEqual(self.finish().fragments[0]["metadata"]["rankgrove.interval"], "90000")

    def test_every_field_of_a_fragment_is_where_the_schema_says(self):
        os.environ.update(RANKGROVE_PARAMS="n=20,mesh=coarse", WORLD_SIZE="100000")
        os.environ["RANKGROVE_RUN"] = "first"
        before_ns = time.time_ns()
        rankgrove.start("hëat", rank=70_000, parameters={"mesh": "fine"}, metadata={"try": 2})
        with rankgrove.region("main"):
            announcement, first, last = self.finish().fragments
        started_ms = int(announcement["metadata"].pop("rankgrove.started"))
        self.assertEqual(started_ms, announcement["startNs"] // 10**6)
        notes = (announcement["parameters"], announcement["metadata"])
        self.assertEqual(notes, ({"n": "20", "mesh": "fine"}, {"try": "2"}))
        inclusive, exclusive = first.pop("columns")
        self.assertTrue(before_ns <= first["startNs"] < first["endNs"] == last["startNs"])
        expected = {
            "job": "hëat@first",
            "rank": 70_000,
            "thread": 0,
            "rankCount": 100_000,
            "host": socket.gethostname(),
            "sequence": 1,
            "part": 0,
            "partCount": 1,
            "cumulative": False,
            "last": False,
            "openNode": 0,
        }
        self.assertEqual({name: first[name] for name in expected}, expected)
        self.assertEqual(
            list(inclusive.values())[:7], ["time (inc)", "sec", 1, True, False, "SUM", False]
        )
        self.assertEqual(
            list(exclusive.values())[:7], ["time", "sec", 1, False, False, "SUM", False]
        )
        self.assertEqual([len(array) for array in list(inclusive.values())[7:]], [1, 0] + [1] * 6)
