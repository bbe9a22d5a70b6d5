import os

from support import RecorderTest

LOADER = """
    import multiprocessing, sys

    @rankgrove.region
    def load(_):
        pass

    def epoch():
        context = multiprocessing.get_context(sys.argv[1])
        workers = [context.Process(target=load, args=[n]) for n in range(2)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
"""


class ProcessesTest(RecorderTest):
    def assert_one_life(self, job):
        self.assertEqual((len(job.count("job")), len(job.count("source"))), (1, 1))
        self.assertEqual([f["thread"] for f in job.fragments if f["last"]], [0])
        self.assertEqual(list(self.temporary.glob("rankgrove-*")), [])

    def test_workers_are_threads_of_their_rank_with_every_start_method(self):
        for method in ("fork", "spawn", "forkserver"):
            with self.subTest(method):
                self.spool = self.directory / method
                program = """
    if __name__ == "__main__":
        rankgrove.start("named", rank=3, spool=sys.argv[2])
        with rankgrove.region("train"):
            load(0)
            epoch()
                """
                self.run_program(LOADER + program, method, self.spool)
                job = self.spooled()
                self.assertEqual(job.laps(thread=0), {"train": 1, "train/load": 1})
                self.assertEqual(job.laps(), {"train": 1, "train/load": 3})
                ((name, rank),) = {(f["job"], f["rank"]) for f in job.fragments}
                self.assertEqual((name.partition("@")[0], rank), ("named", 3))
                self.assert_one_life(job)

    def test_later_workers_continue_the_threads_of_earlier_ones(self):
        self.run_program(LOADER + "\n    for _ in range(4): epoch()", "fork")
        job = self.spooled()
        self.assertEqual(job.laps(), {"load": 8})
        self.assertLessEqual(set(job.count("thread")), {0, 1000, 1001})
        sequences = sorted(f["sequence"] for f in job.fragments if f["thread"] == 1000)
        self.assertEqual(sequences, list(range(sequences[0], sequences[-1] + 1)))
        self.assert_one_life(job)

    def test_a_forked_child_that_runs_to_the_end_repeats_nothing(self):
        self.run_program("""
            import os
            with rankgrove.region("main"):
                with rankgrove.region("before"):
                    pass
                child = os.fork()
                with rankgrove.region("parent" if child else "child"):
                    pass
            if child:
                os.waitpid(child, 0)
        """)
        job = self.spooled()
        self.assertEqual(job.laps(thread=0), {"main": 1, "main/before": 1, "main/parent": 1})
        self.assertEqual(job.laps(thread=1000), {"main/child": 1})
        self.assert_one_life(job)

    def test_a_program_that_the_rank_runs_under_its_job_name_does_not_finish_it(self):
        os.environ["RANKGROVE_JOB"] = "shared"
        self.run_program("""
            import subprocess, sys
            with rankgrove.region("main"):
                tool = "import rankgrove\\nwith rankgrove.region('tool'): pass"
                subprocess.run([sys.executable, "-S", "-c", tool], check=True)
        """)
        self.assertEqual(self.spooled().laps(), {"main": 1, "tool": 1})
        self.assert_one_life(self.spooled())

    def test_children_that_are_ranks_finish_themselves(self):
        self.run_program("""
            import multiprocessing, os

            def by_argument(rank):
                rankgrove.start(rank=rank, rank_count=3)

            def by_environment(rank):
                os.environ.update(RANK=str(rank), WORLD_SIZE="3")
                with rankgrove.region("step"):
                    pass

            for rank, target in enumerate([by_argument, by_argument, by_environment]):
                multiprocessing.get_context("fork").Process(target=target, args=[rank]).start()
        """)
        job = self.spooled()
        finished = sorted((f["rank"], f["rankCount"]) for f in job.fragments if f["last"])
        self.assertEqual(finished, [(0, 3), (1, 3), (2, 3)])
        self.assertEqual(len(job.count("job")), 1)
        self.assertEqual((len(job.count("source")), set(job.count("thread"))), (3, {0}))

    def test_the_rank_sends_what_its_workers_could_not(self):
        self.spool.write_text("a file where the directory should be")
        program = """
    with rankgrove.region("train"):
        epoch()
    import os
    os.remove(os.environ["RANKGROVE_SPOOL"])
        """
        self.run_program(LOADER + program, "fork")
        self.assertEqual(self.spooled().laps(), {"train": 1, "train/load": 2})
        self.assert_one_life(self.spooled())

    def test_a_fork_waits_for_a_warning_that_is_being_written(self):
        self.spool.write_text("a file where the directory should be")
        done = self.run_program("""
            import logging, os, threading, time
            began, events = threading.Event(), []

            class Slow(logging.Handler):
                def emit(self, record):
                    began.set()
                    time.sleep(0.05)
                    events.append("written")

            logging.getLogger("rankgrove").addHandler(Slow())
            rankgrove._threads._FORK_PATIENCE_SECONDS = 60
            rankgrove.start(close_timeout=0.01)
            began.wait()
            if os.fork() == 0:
                print(events)
            else:
                os.wait()
        """)
        self.assertEqual(done.stdout, "['written']\n")

    def test_a_killed_worker_does_not_spoil_its_thread_for_the_next(self):
        os.environ["RANKGROVE_INTERVAL"] = "0.005"
        self.run_program("""
            import os, pathlib, signal, sys, time
            rankgrove.start()
            spool = pathlib.Path(os.environ["RANKGROVE_SPOOL"])
            for life in ("exits", "is killed", "comes next"):
                if os.fork() == 0:
                    with rankgrove.region(life):
                        pass
                    while not any(life.encode() in f.read_bytes() for f in spool.glob("*")):
                        time.sleep(0.005)
                    if life == "is killed":
                        signal.raise_signal(signal.SIGKILL)
                    sys.exit()
                os.wait()
        """)
        job = self.spooled()
        self.assertEqual(list(job.laps(thread=1000).values()), [1, 1, 1])
        self.assert_one_life(job)
