import dataclasses
import importlib.util
import multiprocessing.pool
import os
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

import rankgrove
from rankgrove import region
from support import Job, RecorderTest, eventually, read_spool

TASKS = """
    import concurrent.futures, multiprocessing, os, signal, sys, time

    @rankgrove.region
    def task(number):
        return number
"""


@region("task")
def task(_=None):
    pass


class ThreadPoolsTest(RecorderTest):
    def test_a_task_goes_under_the_region_that_submitted_it(self):
        rankgrove.start()
        with region("main"), ThreadPoolExecutor(4) as executor:
            with multiprocessing.pool.ThreadPool(2) as pool:
                for phase in ("a", "b"):
                    with region(phase):
                        list(executor.map(task, range(20)))
                        pool.map(func=task, iterable=range(3))
                        list(pool.imap_unordered(task, range(2)))
                        pool.apply(task)
        laps = self.finish().laps()
        self.assertEqual(
            laps, {"main": 1, "main/a": 1, "main/b": 1, "main/a/task": 26, "main/b/task": 26}
        )

    def test_a_task_keeps_its_arguments_its_result_and_its_error(self):
        with ThreadPoolExecutor(1) as executor:
            self.assertEqual(executor.submit(dict, self=1, fn=2).result(), {"self": 1, "fn": 2})
            self.assertIsInstance(executor.submit(int, "x").exception(), ValueError)

    def test_a_task_keeps_an_error_that_cannot_be_changed(self):
        @dataclasses.dataclass(frozen=True)
        class DivergedError(Exception):
            step: int

        def diverge():
            raise DivergedError(7)

        with ThreadPoolExecutor(1) as executor:
            self.assertEqual(executor.submit(diverge).exception(), DivergedError(7))

    def test_a_pool_alone_starts_no_job(self):
        program = """
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(abs, [-1]) == 1
    with concurrent.futures.ThreadPoolExecutor() as executor:
        assert executor.submit(abs, -1).result() == 1
        """
        self.run_program(TASKS + program)
        self.assertFalse(self.spool.exists())


class WorkersTest(RecorderTest):
    def setUp(self):
        super().setUp()
        os.environ["RANKGROVE_INTERVAL"] = "600"

    def assert_whole_before_complete(self, records, laps):
        end = [record["last"] for record in records].index(True)
        self.assertEqual(Job(records[:end]).laps(), laps)
        job = Job(records)
        self.assertEqual((job.laps(), job.failures(), len(job.count("source"))), (laps, set(), 1))
        self.assertEqual(list(self.temporary.glob("rankgrove-*")), [])

    def test_pools_count_exactly_under_the_submitting_region_with_every_start_method(self):
        program = """
    if __name__ == "__main__":
        context = multiprocessing.get_context(sys.argv[1])
        with context.Pool(2) as pool:
            for phase in ("a", "b"):
                with rankgrove.region(phase):
                    assert pool.map(task, range(20)) == list(range(20))
        with concurrent.futures.ProcessPoolExecutor(2, context) as executor:
            for phase in ("a", "b"):
                with rankgrove.region(phase):
                    assert sum(executor.map(task, range(5))) == 10
        """
        for method in ("fork", "spawn", "forkserver"):
            with self.subTest(method):
                self.next_spool()
                self.assertNotIn("Rankgrove", self.run_program(TASKS + program, method).stderr)
                laps = {"a": 2, "b": 2, "a/task": 25, "b/task": 25}
                self.assert_whole_before_complete(read_spool(self.spool), laps)

    def test_workers_that_are_terminated_killed_or_left_to_the_exit_lose_nothing(self):
        server = self.use_server()
        program = """
    def serve(connection):
        # As a PyTorch loader's worker does.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        for number in range(100):
            task(number)
        connection.send("done")
        time.sleep(600)

    context = multiprocessing.get_context("fork")
    for end in ("terminate", "kill", "is_alive"):
        ours, theirs = context.Pipe()
        worker = context.Process(target=serve, args=[theirs], daemon=True)
        worker.start()
        ours.recv()
        getattr(worker, end)()
        """
        self.assertNotIn("Rankgrove", self.run_program(TASKS + program).stderr)
        self.assert_whole_before_complete(server.records, {"task": 300})

    def test_a_terminated_workers_data_is_in_the_spool_at_once(self):
        program = """
    with multiprocessing.get_context("fork").Pool(2) as pool:
        pool.map(task, range(10))
    os.execv("/bin/sh", ["sh", "-c", ":"])
        """
        self.run_program(TASKS + program)
        self.assertEqual(self.spooled().laps(), {"task": 10})

    def test_a_worker_that_survives_a_signal_counts_nothing_twice(self):
        program = """
    def serve(connection):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        while connection.recv():
            connection.send(task(1))

    context = multiprocessing.get_context("fork")
    for _ in range(2):
        ours, theirs = context.Pipe()
        worker = context.Process(target=serve, args=[theirs])
        worker.start()
        for _ in range(3):
            ours.send(True)
            ours.recv()
            worker.terminate()
        ours.send(False)
        worker.join()
        """
        self.run_program(TASKS + program)
        self.assert_whole_before_complete(read_spool(self.spool), {"task": 6})

    def test_a_workers_threads_and_its_os_exit_count_and_its_failure_is_not_the_ranks(self):
        program = """
    import threading

    def leave_a_thread():
        threading.Timer(0.05, task, [1]).start()
        task(1)

    def exit_at_once():
        task(1)
        os._exit(3)

    for target in (leave_a_thread, exit_at_once, lambda: task(1) / 0):
        multiprocessing.get_context("fork").Process(target=target).start()
        """
        self.run_program(TASKS + program)
        self.assert_whole_before_complete(read_spool(self.spool), {"task": 4})

    def test_a_worker_that_is_killed_from_outside_is_a_warning(self):
        program = """
    def die():
        task(1)
        signal.raise_signal(signal.SIGKILL)

    multiprocessing.get_context("fork").Process(target=die).start()
        """
        self.assertRegex(self.run_program(TASKS + program).stderr, r"worker \d+, which was killed")

    def test_a_worker_that_never_lets_the_gil_go_is_still_terminated(self):
        program = """
    import ctypes
    rankgrove._workers.PATIENCE_SECONDS = 0.05
    ready, tell = os.pipe()

    def hold_the_gil():
        task(1)
        sys.setswitchinterval(600)
        libc = ctypes.PyDLL(None)
        libc.write(tell, b"!", 1)
        libc.sleep(600)

    worker = multiprocessing.get_context("fork").Process(target=hold_the_gil)
    worker.start()
    os.read(ready, 1)
    worker.terminate()
        """
        self.assertRegex(
            self.run_program(TASKS + program).stderr, r"worker \d+, which does not answer"
        )

    def test_a_worker_that_outlives_its_rank_finishes_it(self):
        server = self.use_server()
        program = """
    ready, tell = os.pipe()
    if os.fork():
        os.read(ready, 1)
    else:
        task(1)
        os.write(tell, b"!")
        sys.stdin.read()
        task(2)
        """
        with subprocess.Popen(self.command(TASKS + program), stdin=subprocess.PIPE) as process:
            self.assertEqual(process.wait(60), 0)
            self.assertEqual(Job(server.records).count("last")[True], 0)
        eventually(lambda: Job(server.records).count("last")[True])
        self.assert_whole_before_complete(server.records, {"task": 2})

    def test_workers_go_on_with_each_job_that_their_rank_starts(self):
        program = """
    def serve(connection):
        while number := connection.recv():
            while not rankgrove.job().startswith("first" if number == 1 else "second"):
                time.sleep(0.001)
            connection.send(task(number))

    context = multiprocessing.get_context("fork")
    with context.Pool(2) as pool:
        rankgrove.start("first")
        ours, theirs = context.Pipe()
        context.Process(target=serve, args=[theirs], daemon=True).start()
        for number, name in enumerate(["first", "second"], 1):
            rankgrove.start(name)
            pool.map(task, range(10 * number))
            ours.send(number)
            ours.recv()
            rankgrove.stop()
        """
        self.run_program(TASKS + program)
        for name, calls in (("first", 11), ("second", 21)):
            records = [r for r in read_spool(self.spool) if r["job"].split("@")[0] == name]
            self.assert_whole_before_complete(records, {"task": calls})

    def test_a_worker_that_is_older_than_its_ranks_recorder_takes_its_settings(self):
        program = """
    def serve(connection):
        while number := connection.recv():
            while number == 2 and sys.argv[1] == "1" and not rankgrove.job().startswith("named"):
                time.sleep(0.001)
            connection.send(task(number))

    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    context.Process(target=serve, args=[theirs], daemon=True).start()
    for _ in range(int(sys.argv[1])):
        ours.send(1)
        ours.recv()
    rankgrove.start("named")
    ours.send(2)
    ours.recv()
        """
        for early_tasks, names in (("0", ["named"]), ("1", ["named", "program"])):
            with self.subTest(early_tasks):
                self.next_spool()
                self.run_program(TASKS + program, early_tasks)
                records = read_spool(self.spool)
                self.assertEqual(sorted({r["job"].split("@")[0] for r in records}), names)
                for job in {record["job"] for record in records}:
                    own = [record for record in records if record["job"] == job]
                    self.assert_whole_before_complete(own, {"task": 1})

    @unittest.skipUnless(importlib.util.find_spec("torch"), "needs PyTorch")
    def test_the_persistent_workers_of_a_data_loader_count_exactly(self):
        _, _, program = self.command("""
            from torch.utils.data import DataLoader, Dataset

            class Numbers(Dataset):
                def __len__(self):
                    return 100

                @rankgrove.region("item")
                def __getitem__(self, index):
                    return index

            if __name__ == "__main__":
                loader = DataLoader(Numbers(), 4, num_workers=2, persistent_workers=True)
                with rankgrove.region("train"):
                    for _ in range(3):
                        list(loader)
        """)
        subprocess.run([sys.executable, program], check=True, timeout=120)
        self.assert_whole_before_complete(read_spool(self.spool), {"train": 1, "train/item": 300})
