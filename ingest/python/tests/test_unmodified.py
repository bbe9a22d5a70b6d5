"""Which interpreters record, and that a sampled program behaves as it always does."""

import os
import shutil
import sys
import unittest
from pathlib import Path

from rankgrove._command import Command
from sampling_support import BOOT, SamplingTest


class CommandTest(unittest.TestCase):
    def test_a_job_is_named_after_its_script_or_module(self):
        for arguments, name in {
            "-u -X dev -Wignore work/train.py -m other": "train",
            "-um models.train --fast": "train",
            "-mmodels.__main__": "models",
            "--check-hash-based-pycs always models/": "models",
            "-m mpi4py -rc threads=0 solver.py": "solver",
            "-m mpi4py.futures -m pde.solver": "solver",
            "-c pass train.py": "python",
            "- train.py": "python",
        }.items():
            self.assertEqual(Command(arguments.split()).name(), name, arguments)

    def test_launchers_are_tools(self):
        for arguments, is_tool in {
            "/env/bin/torchrun train.py": True,
            "-m torch.distributed.run train.py": True,
            "/env/bin/accelerate launch train.py": True,
            "-u -m deepspeed.launcher.launch train.py": True,
            "-m pip install": True,
            "-m pipeline": False,
            "accelerate.py": False,
            "train.py torchrun": False,
        }.items():
            self.assertEqual(Command(arguments.split()).is_tool(), is_tool, arguments)


class BootTest(SamplingTest):
    def test_launchers_and_one_liners_of_a_job_script_record_nothing(self):
        launcher = self.write(
            """
            import subprocess
            subprocess.run([sys.executable, "-c", "print(6 * 7)"])
            """,
            "torchrun",
        )
        done = self.python(launcher)
        self.assertEqual((done.stdout, done.stderr, self.spool.exists()), ("42\n", "", False))

    def test_the_program_has_its_own_path_modules_and_sitecustomize(self):
        self.write("print('customized')", "site/sitecustomize.py")
        for name in ("site/json.py", "signal.py", "resource.py"):
            self.write("IS_OWN = True", name)
        os.environ["PYTHONPATH"] = str(self.directory / "site")
        self.sampled["PYTHONPATH"] += os.pathsep + os.environ["PYTHONPATH"]
        printed = self.assert_unchanged("""
            import json, resource, signal, sitecustomize
            print(json.IS_OWN, resource.IS_OWN, signal.IS_OWN, sitecustomize.__file__, sys.path)
        """)
        self.assertIn("customized\nTrue True True", printed)

    def test_a_damaged_package_costs_one_line(self):
        copy = self.directory / "copy/rankgrove"
        shutil.copytree(Path(BOOT).parent, copy)
        (copy / "_tree.py").write_text("1 / 0")
        done = self.python(self.write("print(sys.path[0])"), PYTHONPATH=str(copy / "_boot"))
        self.assertEqual((done.returncode, done.stdout), (0, f"{self.directory.resolve()}\n"))
        self.assertRegex(done.stderr, r"^Rankgrove does not sample this process: Zero.*\n$")


class HarmlessTest(SamplingTest):
    def test_the_program_meets_no_signal_thread_or_warning_of_the_sampler(self):
        printed = self.assert_unchanged(
            """
            import signal, socket, threading

            print(threading.active_count(), signal.getsignal(signal.SIGURG))
            calls = set()
            sys.setprofile(lambda frame, *_: calls.add(frame.f_code.co_name))
            burn(0.03)
            sys.setprofile(None)
            print(sorted(calls))

            ours, theirs = socket.socketpair()
            ours.setblocking(False)
            signal.set_wakeup_fd(ours.fileno())
            burn(0.03)
            print(sys.getswitchinterval())
            signal.set_wakeup_fd(-1)
            ours.close()
            print(theirs.recv(100))

            before = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            burn(0.03)
            print(signal.sigpending())
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

            print(signal.signal(signal.SIGURG, lambda *_: print("urgent")))
            burn(0.03)
            signal.raise_signal(signal.SIGURG)

            sys.stdout.flush()
            if os.fork() == 0:
                os._exit(0)
            os.wait()
            """,
            "-Walways::DeprecationWarning",
        )
        self.assertEqual(printed.count("urgent"), 1)

    def test_an_error_has_the_same_traceback_and_fails_the_job(self):
        # Before Python 3.11 a wrapper cannot take itself out of a traceback.
        fault = "os.kill(os.getpid(), 1000)" if sys.version_info >= (3, 11) else "os.close(-1)"
        self.assertIn("OSError", self.assert_unchanged(fault))
        self.assertIn("exception:OSError", self.spooled().failures())
