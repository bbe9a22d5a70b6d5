import os
import platform
import re
import signal
import subprocess
import sys
import unittest

from support import Job, RecorderTest, eventually

PROGRAM = """
    import ctypes, multiprocessing, os, resource, signal, sys, time
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for _ in range(3):
        with rankgrove.region("step"):
            pass
"""

# The same program then runs without the package, to show how it should die.
WITHOUT_PACKAGE = "from contextlib import nullcontext as region"

KERNEL = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
on_linux = unittest.skipUnless(sys.platform == "linux", "needs Linux")


class EndingsTest(RecorderTest):
    def setUp(self):
        super().setUp()
        os.environ["RANKGROVE_INTERVAL"] = "600"

    def end(self, command, number=None):
        """A program that is to get a signal prints a line when it is ready for it."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, start_new_session=True, **pipes) as process:
            try:
                if number:
                    process.stdout.readline()
                    eventually(lambda: self.is_ready(process.pid))
                    os.killpg(process.pid, number)
                return (*process.communicate(timeout=60), process.returncode)
            finally:
                process.kill()

    def is_ready(self, pid):
        """Whether the main thread sleeps, which it does only after it has left `print`."""
        if sys.platform != "linux":
            return True
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rsplit(")")[-1].split()[0] == "S"

    def assert_ends(self, ending, failure, number=None, keeps_all=True):
        with self.subTest(ending, signal=number):
            self.next_spool()
            command = self.command(PROGRAM + "    " + ending.replace("\n", "\n    "))
            ended = self.end(command, number)
            (self.directory / "rankgrove.py").write_text(WITHOUT_PACKAGE)
            try:
                self.assertEqual(ended, self.end([command[0], "-B", *command[1:]], number))
            finally:
                (self.directory / "rankgrove.py").unlink()
            if not keeps_all:
                eventually(lambda: self.spooled().failures())
            job = self.spooled()
            self.assertEqual(job.failures(), {failure} if failure else set())
            self.assertEqual(job.count("last")[True], 0 if failure else 1)
            if keeps_all:
                self.assertEqual(job.laps()["step"], 3)

    def test_an_uncaught_exception_is_reported_with_its_type(self):
        self.assert_ends("{}['key']", "exception:KeyError")
        self.assert_ends("sys.excepthook = lambda *_: None\n1 / 0", "exception:ZeroDivisionError")
        self.assert_ends(
            "import code; code.InteractiveInterpreter().runsource('1 / 0')",
            None,
        )

    def test_an_exit_code_is_reported_however_it_is_given(self):
        self.assert_ends("sys.exit(3)", "exit:3")
        self.assert_ends("raise SystemExit(4)", "exit:4")
        self.assert_ends("sys.exit('no input')", "exit:1")
        self.assert_ends("os._exit(-1)", "exit:255")

    def test_an_exit_with_zero_or_one_that_is_caught_is_no_failure(self):
        self.assert_ends("sys.exit(0)", None)
        self.assert_ends("os._exit(0)", None)
        self.assert_ends("try: sys.exit(3)\nexcept SystemExit as end: print(end.code)", None)

    def test_ctrl_c_is_a_signal(self):
        self.assert_ends("print(flush=True); time.sleep(600)", "signal:SIGINT", signal.SIGINT)

    @on_linux
    def test_a_signal_ends_a_thread_that_is_blocked_in_c(self):
        blocked = "print(flush=True); ctypes.{}(None).sleep(600); print('went on')"
        self.assert_ends(blocked.format("CDLL"), "signal:SIGTERM", signal.SIGTERM)
        self.assert_ends(blocked.format("CDLL"), "signal:SIGUSR1", signal.SIGUSR1)
        with_gil = blocked.format("PyDLL")
        self.assert_ends(with_gil, "signal:SIGTERM", signal.SIGTERM, keeps_all=False)

    @on_linux
    def test_a_crash_is_reported(self):
        self.assert_ends("ctypes.string_at(0)", "signal:SIGSEGV", keeps_all=False)
        self.assert_ends("os.abort()", "signal:SIGABRT", keeps_all=False)

    @unittest.skipUnless(sys.platform == "linux" and KERNEL >= (6, 15), "needs Linux 6.15")
    def test_a_death_that_no_handler_sees_is_reported(self):
        sleep = "print(flush=True); time.sleep(600)"
        self.assert_ends(sleep, "signal:SIGKILL", signal.SIGKILL, keeps_all=False)
        self.assert_ends("ctypes.CDLL(None).exit(7)", "exit:7", keeps_all=False)

    @unittest.skipUnless(sys.platform == "linux" and KERNEL >= (6, 15), "needs Linux 6.15")
    def test_a_crash_after_the_rank_has_finished_is_still_reported(self):
        at_exit = "libc = ctypes.CDLL(None); libc.on_exit(libc.abort, None)"
        self.assertEqual(self.end(self.command(f"{PROGRAM}    {at_exit}"))[2], -signal.SIGABRT)
        eventually(lambda: self.spooled().failures() == {"signal:SIGABRT"})

    def test_the_programs_own_handlers_work_and_see_no_other(self):
        handled = """
def handle(number, _):
    {}
print(signal.signal(signal.SIGTERM, handle), file=sys.stderr)
print(flush=True); time.sleep(600)"""
        again = "signal.signal(number, signal.SIG_DFL); os.kill(os.getpid(), number)"
        self.assert_ends(handled.format("sys.exit(0)"), None, signal.SIGTERM)
        self.assert_ends(handled.format("sys.exit(143)"), "exit:143", signal.SIGTERM)
        self.assert_ends(handled.format(again), "signal:SIGTERM", signal.SIGTERM)

    def test_a_signal_that_was_handled_or_ignored_before_stays_so(self):
        done = self.run_program("""
            import os, signal
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
            signal.signal(signal.SIGTERM, lambda *_: print("handled"))
            rankgrove.start()
            os.kill(os.getpid(), signal.SIGHUP)
            os.kill(os.getpid(), signal.SIGTERM)
            try:
                os.wait()
            except ChildProcessError:
                print("no child")
        """)
        self.assertEqual((done.stdout, self.spooled().failures()), ("handled\nno child\n", set()))

    def test_a_signal_that_the_program_blocks_and_waits_for_is_no_failure(self):
        self.assert_ends(
            "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])\n"
            "os.kill(os.getpid(), signal.SIGTERM)\n"
            "print(signal.sigwait([signal.SIGTERM]))",
            None,
        )

    @on_linux
    def test_a_process_that_adopts_orphans_has_no_child_to_wait_for(self):
        done = self.run_program("""
            import ctypes, os
            assert ctypes.CDLL(None).prctl(36, 1, 0, 0, 0) == 0  # PR_SET_CHILD_SUBREAPER
            rankgrove.start()
            try:
                os.waitpid(-1, os.WNOHANG)
            except ChildProcessError:
                print("no child")
        """)
        self.assertEqual(done.stdout, "no child\n")

    @on_linux
    def test_a_witness_that_cannot_start_does_not_turn_a_signal_into_sigpipe(self):
        command = self.command("""
            import signal, time
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            rankgrove._witness.__file__ = "in/an/archive.py"
            rankgrove.start()
            # The thread that listens to the witness ends, and leaves only the flusher.
            while len(rankgrove._threads.own_idents()) > 1:
                time.sleep(0.005)
            signal.raise_signal(signal.SIGTERM)
        """)
        self.assertEqual(self.end(command)[2], -signal.SIGTERM)

    def test_children_that_are_terminated_at_birth_are_no_failure(self):
        self.run_program("""
            import multiprocessing, time
            rankgrove.start()
            for _ in range(30):
                child = multiprocessing.get_context("fork").Process(target=time.sleep, args=[600])
                child.start()
                child.terminate()
                child.join()
                assert child.exitcode == -15
        """)
        self.assertEqual(self.spooled().failures(), set())

    def test_a_child_that_is_a_rank_reports_its_own_failure(self):
        program = """
            import multiprocessing, sys

            def run():
                rankgrove.start(rank=1, rank_count=2)
                raise OSError

            if __name__ == "__main__":
                multiprocessing.get_context(sys.argv[1]).Process(target=run).start()
        """
        for method in ("fork", "spawn"):
            with self.subTest(method):
                self.next_spool()
                self.assertNotIn("_endings", self.run_program(program, method).stderr)
                job = self.spooled()
                self.assertEqual(
                    (job.failures(), {*job.count("rank")}), ({"exception:OSError"}, {1})
                )

    def test_a_stop_on_the_way_out_does_not_hide_the_exception(self):
        self.end(self.command(PROGRAM + "    try: 1 / 0\n    finally: rankgrove.stop()"))
        self.assertEqual(self.spooled().failures(), {"exception:ZeroDivisionError"})

    def test_a_failure_before_the_first_region_makes_a_job_unless_the_program_only_reads(self):
        self.end(self.command("1 / 0"))
        self.assertFalse(self.spool.exists())
        self.end(self.command("rankgrove.region(print)\n1 / 0"))
        self.assertEqual(self.spooled().failures(), {"exception:ZeroDivisionError"})

    @on_linux
    def test_a_server_that_never_answers_does_not_keep_a_signalled_process_alive(self):
        server = self.use_server()
        server.answering.clear()
        command = self.command(PROGRAM + "    print(flush=True); time.sleep(600)")
        self.assertEqual(self.end(command, signal.SIGTERM)[2], -signal.SIGTERM)
        self.spool = self.directory / "rankgrove-spool"
        job = self.spooled()
        self.assertEqual((job.laps(), job.failures()), ({"step": 3}, {"signal:SIGTERM"}))

    @on_linux
    def test_a_crash_reaches_a_server(self):
        server = self.use_server()
        self.end(self.command(PROGRAM + "    os.abort()"))
        eventually(lambda: Job(server.records).failures() == {"signal:SIGABRT"})
