"""Each rank is one life with one tree, whatever processes it starts and however it ends."""

import os
import signal
import subprocess
import sys

from sampling_support import SampledJob, SamplingTest


class ProcessesTest(SamplingTest):
    def test_persistent_workers_that_are_terminated_hand_their_samples_over(self):
        for method in ("fork", "spawn", "forkserver"):
            with self.subTest(method):
                self.next_spool()
                job = self.sample(
                    """
                    import multiprocessing

                    if __name__ == "__main__":
                        with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
                            for epoch in range(3):
                                pool.map(nap, [0.2] * 2, chunksize=1)
                    """,
                    method,
                    RANKGROVE_INTERVAL="100",
                )
                self.assertEqual((job.ends(), len(job.count("source"))), ([("train", 0, 1)], 1))
                self.assertGreater(job.seconds("(other threads)", "nap (train.py)/(blocked)"), 0.8)

    def test_a_bare_fork_is_a_worker_and_a_command_is_nothing(self):
        job = self.sample("""
            import subprocess

            if os.fork() == 0:
                burn(0.1)
                os._exit(0)
            os.wait()
            subprocess.run(["/bin/true"], preexec_fn=os.getpid)
            if os.fork() == 0:
                os.execvp("true", ["true"])
            os.wait()
        """)
        self.assertEqual(job.ends(), [("train", 0, 1)])
        self.assertGreater(job.seconds("(other threads)", "burn"), 0.05)

    def test_a_script_that_a_rank_runs_is_no_job_but_one_that_a_driver_runs_is(self):
        self.write("", "convert.py")
        program = "import subprocess; subprocess.run([sys.executable, 'convert.py'])"
        self.assertEqual(self.sample(program, RANK="1", WORLD_SIZE="2").ends(), [("train", 1, 2)])
        self.next_spool()
        self.assertEqual(self.sample(program).ends(), [("convert", 0, 1), ("train", 0, 1)])

    def test_a_script_that_starts_its_ranks_as_lightning_does_becomes_rank_0(self):
        job = self.sample("""
            import multiprocessing, subprocess

            others = []
            if "LOCAL_RANK" not in os.environ:
                os.environ.update(NODE_RANK="0", LOCAL_RANK="0", WORLD_SIZE="3")
                for rank in "12":
                    environment = {**os.environ, "LOCAL_RANK": rank}
                    others.append(subprocess.Popen([sys.executable, *sys.argv], env=environment))
            worker = multiprocessing.get_context("fork").Process(target=nap, args=[0.2])
            worker.start()
            for other in others:
                other.wait()
        """)
        self.assertEqual(job.ends(), [("train", 0, 1), ("train", 1, 3), ("train", 2, 3)])
        self.assertEqual((len(job.count("job")), len(job.count("source"))), (1, 3))

    def test_spawned_processes_that_take_ranks_are_a_job_without_their_parent(self):
        job = self.sample("""
            import multiprocessing

            def rank(number):
                os.environ.update(RANK=str(number), WORLD_SIZE="2", MASTER_PORT="21400")
                nap(2)

            if __name__ == "__main__":
                for number in range(2):
                    multiprocessing.get_context("spawn").Process(target=rank, args=[number]).start()
        """)
        ranks = SampledJob([one for one in job.fragments if one["rankCount"] == 2])
        self.assertEqual((len(ranks.count("job")), len(job.count("job"))), (1, 2))
        self.assertEqual(ranks.ends(), [("train", 0, 2), ("train", 1, 2)])
        self.assertGreater(ranks.seconds("program/", "/nap", thread=0), 1)

    def test_a_script_that_replaces_itself_goes_on_in_its_run(self):
        job = self.sample("""
            if not sys.argv[1:]:
                os.execve(sys.executable, [sys.executable, *sys.argv, "again"], os.environ.copy())
            burn(0.1)
        """)
        self.assertEqual((job.ends(), len(job.count("job"))), ([("train", 0, 1)] * 2, 1))
        self.assertGreater(job.seconds("program/", "burn"), 0.05)

    def test_a_script_that_names_its_job_is_sampled_under_that_name(self):
        job = self.sample("""
            import rankgrove
            rankgrove.start("named")
            burn(0.1)
        """)
        named = SampledJob([one for one in job.fragments if one["job"].startswith("named@")])
        self.assertEqual(named.ends(), [("named", 0, 1)])
        self.assertGreater(named.seconds("program/", "burn"), 0.05)

    def test_a_program_may_ask_for_samples_itself(self):
        job = self.sample(
            """
            burn(0.1)
            import rankgrove
            rankgrove.start(sample=200)
            nap(0.3)
            """,
            RANKGROVE_SAMPLE="0",
        )
        self.assertGreater(job.seconds("nap (train.py)/(blocked)"), 0.2)
        self.assertGreater(job.total("time")["program"], 0.09)

    def test_a_one_liner_records_if_it_is_the_command_itself(self):
        self.python("-c", "pass")
        self.assertEqual(self.spooled().ends(), [("python", 0, 1)])


class UnchangedTest(SamplingTest):
    def test_exit_codes_are_kept_and_reported(self):
        for ending in ("sys.exit(3)", "os._exit(3)", "raise SystemExit(3)"):
            self.next_spool()
            self.assert_unchanged(ending)
            self.assertEqual(self.spooled().failures(), {"exit:3"})

    def test_ctrl_c_gives_only_the_programs_frames(self):
        program = self.write("print(flush=True)\nwhile True: pass")
        environment = {**os.environ, **self.sampled, "RANKGROVE_SAMPLE": "1000"}
        for _ in range(5):
            with subprocess.Popen(
                [sys.executable, program],
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            ) as process:
                process.stdout.readline()
                process.send_signal(signal.SIGINT)
                printed = process.communicate(timeout=60)[1]
            self.assertEqual((process.returncode, printed.count("File ")), (-signal.SIGINT, 1))
        self.assertEqual(self.spooled().failures(), {"signal:SIGINT"})

    def test_no_system_call_is_cut_short_at_the_highest_rate(self):
        self.sampled["RANKGROVE_SAMPLE"] = "1000"
        printed = self.assert_unchanged("""
            import ctypes
            libc = ctypes.CDLL(None)
            results = set()
            for _ in range(1000):
                burn(0.0003)
                results |= {libc.usleep(100), libc.poll(None, 0, 1)}
            print(results)
        """)
        self.assertEqual(printed, "{0}\n")

    def test_asyncio_gets_its_own_signals_and_no_others(self):
        printed = self.assert_unchanged("""
            import asyncio, signal

            async def main():
                loop = asyncio.get_running_loop()
                for number in (signal.SIGUSR1, signal.SIGURG):
                    loop.add_signal_handler(number, print, number.name)
                burn(0.1)
                signal.raise_signal(signal.SIGUSR1)
                await asyncio.sleep(0.2)

            asyncio.run(main())
        """)
        self.assertEqual(printed, "SIGUSR1\n")

    def test_a_variable_is_freed_when_its_function_returns(self):
        self.sampled["RANKGROVE_SAMPLE"] = "1000"
        printed = self.assert_unchanged("""
            import threading, weakref

            class Batch:
                pass

            def step():
                batch = Batch()
                burn(0.0001)
                return weakref.ref(batch)

            def loop():
                print(sum(step()() is not None for _ in range(5000)), end="")

            sys.setswitchinterval(1e-5)
            threads = [threading.Thread(target=loop) for _ in range(2)]
            for thread in threads:
                thread.start()
            loop()
            for thread in threading.enumerate():
                if thread is not threading.current_thread():
                    thread.join()
        """)
        self.assertEqual(printed, "000")

    def test_a_fork_beside_the_programs_own_thread_warns_as_always(self):
        program = self.write("""
            import threading
            threading.Thread(target=nap, args=[60], daemon=True).start()
            if os.fork() == 0:
                os._exit(0)
            os.wait()
        """)
        warnings = self.python(program).stderr.count("DeprecationWarning")
        self.assertEqual(warnings, int(sys.version_info >= (3, 12)))
