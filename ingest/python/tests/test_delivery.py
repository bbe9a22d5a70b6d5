import errno
import os
import shutil
import threading
from unittest import mock

import rankgrove
from rankgrove import _flusher, _http, _parts, _recording, _spool, region
from support import END, Handler, Job, RecorderTest, eventually, paths, read_segment, read_spool


def steps(count):
    for _ in range(count):
        with region("step"):
            pass


class ClosedDescriptorsTest(RecorderTest):
    PROGRAM = """
        import os, time, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        rankgrove.start(interval=600)
        while not os.path.exists("announced") and not os.path.exists("spool"):
            time.sleep(0.005)
        time.sleep(0.05)
        os.closerange(3, 1024)
        files = [open(f"own{number}", "wb", buffering=0) for number in range(40)]
        with rankgrove.region("step"):
            if os.fork() == 0:
                for file in files:
                    file.write(b"child")
                os._exit(0)
            os.wait()
        rankgrove.stop()
        for file in files:
            file.write(b", parent")
    """

    def assert_files_are_the_programs_own(self):
        self.assertEqual(self.run_program(self.PROGRAM).stderr, "")
        contents = {file.read_bytes() for file in self.directory.glob("own*")}
        self.assertEqual(contents, {b"child, parent"})

    def test_with_a_spool(self):
        self.assert_files_are_the_programs_own()
        self.assertEqual(self.spooled().laps(), {"step": 1})

    def test_with_a_connection_that_stays_open(self):
        server = self.use_server()
        server.reply_headers["Content-Length"] = "2"
        self.enter(mock.patch.object(Handler, "protocol_version", "HTTP/1.1"))

        def tell_the_program():
            eventually(lambda: server.requests)
            (self.directory / "announced").touch()

        threading.Thread(target=tell_the_program).start()
        self.assert_files_are_the_programs_own()
        self.assertEqual(Job(server.records).laps(), {"step": 1})


class HttpTest(RecorderTest):
    def setUp(self):
        super().setUp()
        self.server = self.use_server()

    def await_requests(self, more):
        count = len(self.server.requests) + more
        eventually(lambda: len(self.server.requests) >= count)

    def test_requests_carry_the_token_and_the_path_of_a_proxy(self):
        token = self.directory / "token"
        token.write_bytes(b"\xef\xbb\xbfsecret\r\n")
        os.environ.update(RANKGROVE_TOKEN_FILE=str(token), RANKGROVE_TOKEN="other")
        rankgrove.start(server=self.server.url.removeprefix("http://") + "/team/")
        rankgrove.stop()
        asked = {(r.path, r.headers["Authorization"]) for r in self.server.requests}
        self.assertEqual(asked, {("/team/api/v1/fragments", "Bearer secret")})

    def test_a_failed_flush_goes_again_unchanged_and_later_work_is_folded(self):
        self.server.status, self.server.reply = 503, {"detail": "Kafka is away"}
        with self.assertLogs("rankgrove") as logs:
            rankgrove.start(interval=0.002)
            for _ in range(5):
                steps(10)
                self.await_requests(2)
        self.assertEqual(len(Job(self.server.records).fragments), 1)
        self.assertRegex("".join(logs.output), r"^[^\n]*keeps the data[^\n]*Kafka is away$")
        self.server.status = 202
        rankgrove.stop()
        job = Job(self.server.records)
        self.assertEqual((job.laps(), len(job.fragments)), ({"step": 50}, 3))

    def test_a_busy_server_is_waited_for_in_silence_and_later_work_is_folded(self):
        self.server.status, self.server.stores = 429, False
        self.server.reply_headers = {"Retry-After": "0"}
        with mock.patch.object(_flusher, "warn_once") as warning:
            rankgrove.start(interval=0.002)
            for _ in range(3):
                steps(10)
                self.await_requests(1)
            self.server.status = 202
            rankgrove.stop()
        warning.assert_not_called()
        job = Job(self.server.records)
        self.assertEqual((job.laps(), len(self.server.records)), ({"step": 30}, 3))

    def test_an_end_during_a_pause_gives_the_servers_reason(self):
        self.server.status, self.server.stores = 429, False
        self.server.reply_headers = {"Retry-After": "0"}
        self.enter(mock.patch.object(_http.Connection, "_refusal", return_value="disk is full"))
        rankgrove.start(interval=0.002, close_timeout=0.05)
        self.await_requests(2)
        with self.assertLogs("rankgrove") as logs:
            rankgrove.stop()
        self.assertIn("could not send the rest: disk is full", logs.output[0])
        self.server.status = 202
        eventually(lambda: self.server.records)

    def test_ranks_pause_for_different_times_around_what_the_server_asks(self):
        pauses = {_http._jittered(2) for _ in range(100)}
        self.assertGreater(len(pauses), 10)
        self.assertTrue(all(1 <= pause < 3 for pause in pauses))

    def test_a_server_that_never_answers_holds_up_neither_regions_nor_the_end(self):
        self.server.answering.clear()
        rankgrove.start(interval=0.002, close_timeout=0.05)
        eventually(lambda: self.server.requests)
        steps(1000)
        with self.assertLogs("rankgrove") as logs:
            rankgrove.stop()
        self.assertIn("could not send the rest: no answer in 0.05 seconds", logs.output[0])
        self.assertEqual(len(self.server.requests), 1)

    def test_what_the_server_does_not_take_by_the_end_is_kept_in_a_spool(self):
        rankgrove.start(interval=0.002, close_timeout=0.05)
        steps(3)
        eventually(lambda: Job(self.server.records).laps() == {"step": 3})
        self.server.status, self.server.stores = 401, False
        with self.assertLogs("rankgrove") as logs:
            steps(4)
            rankgrove.stop()
        kept = self.directory.resolve() / "rankgrove-spool"
        self.assertIn(f"'rankgrove watch --once {kept}'", logs.output[-1])
        job = Job(self.server.records + read_spool(kept))
        self.assertEqual((job.laps(), job.count("last")[True]), ({"step": 7}, 1))

    def test_the_rest_is_kept_in_tmpdir_if_the_working_directory_has_no_room(self):
        (self.directory / "rankgrove-spool").write_text("a file")
        self.server.status, self.server.stores = 503, False
        with self.assertLogs("rankgrove"):
            rankgrove.start(close_timeout=0.05)
            steps(4)
            rankgrove.stop()
        (kept,) = self.temporary.glob("rankgrove-*-spool")
        self.assertEqual(Job(read_spool(kept)).laps(), {"step": 4})

    def test_a_rank_is_announced_before_its_first_interval_is_over(self):
        rankgrove.start(interval=600, parameters={"n": 2})
        eventually(lambda: self.server.records)
        self.assertEqual(self.server.records[0]["parameters"], {"n": "2"})

    def test_a_wrong_address_is_a_warning(self):
        with self.assertLogs("rankgrove") as logs:
            rankgrove.start(server=self.server.url.replace("http", "ftp"), close_timeout=0.1)
            rankgrove.stop()
        self.assertIn("not an address like", logs.output[0])

    def test_the_spool_directory_wins_unless_the_program_names_a_server(self):
        os.environ["RANKGROVE_SPOOL"] = str(self.spool)
        rankgrove.start()
        steps(1)
        rankgrove.start(server=self.server.url)
        steps(2)
        self.assertEqual(self.finish().laps(), {"step": 1})
        self.assertEqual(Job(self.server.records).laps(), {"step": 2})

    def test_a_slow_server_at_the_default_address_is_waited_for(self):
        del os.environ["RANKGROVE_SERVER"]
        self.enter(mock.patch.object(_http, "_DEFAULT_SERVER", self.server.url))
        self.enter(mock.patch.object(_recording, "_SHORT_TIMEOUT_SECONDS", 0.01))
        self.server.answering.clear()
        rankgrove.start()
        threading.Timer(0.1, self.server.answering.set).start()
        rankgrove.stop()
        self.assertTrue(self.server.records[-1]["last"])

    def test_a_large_tree_is_split_into_parts_with_each_value_once(self):
        self.enter(mock.patch.object(_parts, "TARGET_BYTES", 4000))
        rankgrove.start(interval=60)
        count = rankgrove.metric("count")
        with region("main"):
            for leaf in range(20):
                for branch in range(10):
                    with region(f"branch {branch}"), region(f"leaf {leaf}"):
                        count.record(2)
            rankgrove.stop()
        job = Job(self.server.records)
        _, *parts, _ = job.fragments
        self.assertGreater(len(parts), 5)
        self.assertLess(max(part["size"] for part in parts), 4000)
        self.assertEqual({part["partCount"] for part in parts}, {len(parts)})
        self.assertEqual({paths(part)[part["openNode"]] for part in parts}, {"main"})
        self.assertEqual(len(list(job.cells())), 1 + 10 + 200)
        self.assertEqual(sum(job.laps().values()), 400)
        self.assertEqual(sum(job.total("count").values()), 400)


class SpoolTest(RecorderTest):
    def test_segments_are_numbered_and_ended_when_large_or_old(self):
        for limit in ("MAX_SEGMENT_BYTES", "MAX_SEGMENT_SECONDS"):
            with self.subTest(limit), mock.patch.object(_spool, limit, 0):
                self.spool = self.directory / limit
                rankgrove.start(rank=3, spool=self.spool)
                steps(2)
                self.assertEqual(self.finish().laps(), {"step": 2})
                first, second, *_ = sorted(self.spool.iterdir())
                self.assertRegex(first.name, r"^r3-[0-9a-f]+\.000000\.spool$")
                self.assertEqual(second.name, first.name.replace(".000000.", ".000001."))
                self.assertEqual([file.read_bytes()[-8:] for file in (first, second)], [END, END])

    def test_a_directory_that_is_removed_is_made_again(self):
        rankgrove.start(interval=0.002)
        eventually(lambda: self.spooled().fragments)
        shutil.rmtree(self.spool)
        steps(2)
        self.assertEqual(self.finish().laps(), {"step": 2})

    def test_a_full_disk_loses_nothing_and_leaves_no_empty_segments(self):
        plain_write, failures = os.write, []

        def write_a_little(file, content):
            failures.append(file)
            if len(failures) % 2:
                return plain_write(file, content[:20])
            raise OSError(errno.ENOSPC, "No space left on device")

        rankgrove.start(interval=0.002)
        steps(1)
        eventually(lambda: self.spooled().laps() == {"step": 1})
        with self.assertLogs("rankgrove") as logs, mock.patch("os.write", write_a_little):
            steps(2)
            eventually(lambda: len(failures) > 5)
            steps(4)
        job = self.finish()
        self.assertIn("No space left on device", logs.output[0])
        self.assertEqual(job.laps(), {"step": 7})
        self.assertEqual(list(job.count("sequence")), list(range(len(job.fragments))))
        self.assertEqual([bool(read_segment(file)) for file in self.spool.iterdir()], [True, True])
