import math
import sys
from unittest import mock
from urllib.parse import parse_qsl, urlsplit

import rankgrove
from support import RecorderTest


class FramesTest(RecorderTest):
    def setUp(self):
        super().setUp()
        self.server = self.use_server()
        self.server.status = 200
        self.server.reply = {"units": {"time": "sec"}, "warnings": [], "rows": []}

    def test_steps_keep_their_order(self):
        rankgrove.rows(
            "job:a b?",
            ("where", "time > 1"),
            rank=0,
            where=["a < 2", "b < 3"],
            no_squash=True,
            squash=False,
            thread=None,
            query=[{"name": "solve"}, "*"],
            columns=["time", "time (inc)"],
        )
        url = urlsplit(self.server.requests[0].path)
        self.assertEqual(url.path, "/api/v1/jobs/a%20b%3F/frame")
        expected = [
            ("where", "time > 1"),
            ("rank", "0"),
            ("where", "a < 2"),
            ("where", "b < 3"),
            ("no-squash", ""),
            ("query", '[{"name": "solve"}, "*"]'),
            ("columns", "time,time (inc)"),
            ("format", "json"),
        ]
        self.assertEqual(parse_qsl(url.query, keep_blank_values=True), expected)

    def test_threads_are_merged_before_a_ratio_is_taken(self):
        self.server.reply["dataframe"] = []
        for steps, expected in [
            ({"rank": 0, "over": "job:a"}, ["rank", "collapse", "over"]),
            ({"over": "job:a", "thread": 1}, ["over", "thread", "collapse"]),
            ({"times": None, "where": "a < 2"}, ["where", "collapse"]),
        ]:
            with mock.patch.dict(sys.modules, hatchet=mock.Mock()):
                self.assertRaises(rankgrove.ServerError, rankgrove.graphframe, "a", **steps)
            query = parse_qsl(urlsplit(self.server.requests[-1].path).query)
            self.assertEqual([name for name, _ in query], [*expected, "format"])

    def test_a_run_of_a_job_can_be_named(self):
        rankgrove.rows("job:heat@4f2k.2")
        self.assertEqual(
            urlsplit(self.server.requests[0].path).path, "/api/v1/jobs/heat%404f2k.2/frame"
        )

    def test_rows_are_flat_and_warnings_are_passed_on(self):
        values = {"time": "Infinity", "file": "a.c", "line": None}
        self.server.reply["rows"] = [{"path": ["main", "solve"], "rank": 1, "values": values}]
        self.server.reply["warnings"] = ["rank 2 is missing"]
        with self.assertWarnsRegex(UserWarning, "rank 2 is missing"):
            (row,) = rankgrove.rows("heat")
        place = {"path": ("main", "solve"), "name": "solve", "rank": 1}
        self.assertEqual(row, {**place, **values, "time": math.inf})

    def test_a_refusal_gives_the_servers_words(self):
        self.server.status, self.server.reply = 404, {"detail": "there is no job 'heat'"}
        with self.assertRaisesRegex(rankgrove.ServerError, "^there is no job 'heat'$") as caught:
            rankgrove.rows("heat")
        self.assertEqual(caught.exception.status, 404)

    def test_a_busy_server_is_asked_again(self):
        self.server.status, self.server.reply_headers = 429, {"Retry-After": "1"}
        with mock.patch("time.sleep", lambda _: setattr(self.server, "status", 200)):
            self.assertEqual(rankgrove.rows("heat"), [])
        self.assertEqual(len(self.server.requests), 2)

    def test_a_missing_library_is_named_with_its_remedy(self):
        with mock.patch.dict(sys.modules, pandas=None, hatchet=None):
            with self.assertRaisesRegex(ImportError, "pip install pandas"):
                rankgrove.dataframe("heat")
            with self.assertRaisesRegex(ImportError, "pip install llnl-hatchet"):
                rankgrove.graphframe("heat")
