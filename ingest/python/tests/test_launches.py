import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import rankgrove
from support import RecorderTest

TABLE = Path(__file__).parents[2] / "launches.txt"

LIGHTNING = """
    import os, subprocess, sys

    def fit():
        children = []
        if "LOCAL_RANK" not in os.environ:
            os.environ.update(NODE_RANK="0", LOCAL_RANK="0", WORLD_SIZE="4")
            for rank in "123":
                given = {**os.environ, "LOCAL_RANK": rank}
                children.append(subprocess.Popen([sys.executable, "-S", *sys.argv], env=given))
        if (loader := os.fork()) == 0:
            with rankgrove.region("load"):
                sys.exit()
        os.waitpid(loader, 0)
        with rankgrove.region("step"):
            pass
        for child in children:
            child.wait()

    if sys.argv[1] == "inside a region":
        with rankgrove.region("fit"):
            fit()
    else:
        fit()
"""


def cases():
    """Each title with its processes: their layers of words, and the words of what is expected."""
    lines = [line for line in TABLE.read_text().splitlines() if not line.startswith("#")]
    for block in "\n".join(lines).strip().split("\n\n"):
        title, *rows = block.split("\n")
        shared, processes = "", []
        for row in rows:
            if row.strip().startswith("+"):
                shared += row.replace("+", "", 1)
            else:
                given, expected = row.split("=>")
                layers = [layer.split() for layer in (shared + given).split("|")]
                processes.append((layers, expected.split()))
        yield title, processes


def command_under(layers, command):
    """Each ancestor is a shell that waits for the next."""
    words, *inner = layers
    variables = [word for word in words if "=" in word]
    if inner:
        script = shlex.join(command_under(inner, command)) + "; exit $?"
        command = ["/bin/sh", "-c", script, "sh", *(word for word in words if "=" not in word)]
    return [shutil.which("env"), *variables, *command]


class LaunchTest(RecorderTest):
    def finished(self):
        """Each job's ranks that have finished. It empties the spool."""
        jobs = {}
        for fragment in self.spooled().fragments:
            ranks = jobs.setdefault(fragment["job"], [])
            ranks += [(fragment["rank"], fragment["rankCount"])] * fragment["last"]
        shutil.rmtree(self.spool)
        return {job: sorted(ranks) for job, ranks in jobs.items()}

    def check_table(self, chosen):
        if not os.path.isdir("/proc/self"):
            self.skipTest("ancestors are known on Linux only")
        program = self.directory / "app.py"
        program.write_text("import rankgrove\nrankgrove.start()")
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(self.directory / "cache"))
        for title, processes in chosen:
            with self.subTest(title):
                shutil.rmtree(self.temporary)
                self.temporary.mkdir()
                runs = {}
                for layers, (job, place) in processes:
                    command = command_under(layers, [sys.executable, "-S", str(program)])
                    subprocess.run(command, check=True, timeout=120)
                    metadata = self.spooled().fragments[0]["metadata"]
                    ((found, [(rank, count)]),) = self.finished().items()
                    name, run = found.split("@")
                    if job[-1].isupper():
                        run = runs.setdefault(run, chr(ord("A") + len(runs)))
                    self.assertEqual([f"{name}@{run}", f"{rank}/{count}"], [job, place])
                    self.assertEqual("rankgrove.unknown_rank_count" in metadata, count == 0)


class LaunchesTest(LaunchTest):
    def test_a_part_of_the_table_of_all_recorders(self):
        """Each process takes a tenth of a second, so long/test_launch_table.py has the whole."""
        self.check_table(list(cases())[::5])

    def test_ranks_that_lightning_starts_are_one_run_with_their_workers(self):
        for when in ("first", "again", "inside a region"):
            with self.subTest(when):
                self.run_program(LIGHTNING, when)
                self.assertEqual(len(self.spooled().count("source")), 4)
                (ranks,) = self.finished().values()
                first = (0, 1 if when == "inside a region" else 4)
                self.assertEqual(ranks, [first, (1, 4), (2, 4), (3, 4)])

    def test_each_start_in_one_process_is_a_run(self):
        jobs = []
        for size in (1, 2, 2):
            rankgrove.start("sweep", parameters={"size": size})
            rankgrove.start("sweep", parameters={"size": size})
            jobs.append(rankgrove.job())
            rankgrove.stop()
        self.assertEqual(jobs[1:], [jobs[0] + ".2", jobs[0] + ".3"])
        self.assertEqual(self.finished(), {job: [(0, 1)] for job in jobs})

    def test_a_program_that_has_not_recorded_is_told_the_name_of_the_latest_run(self):
        os.environ.update(RANKGROVE_JOB="heat", RANK="1", WORLD_SIZE="2")
        done = self.run_program("print(rankgrove.job()); rankgrove.start(); print(rankgrove.job())")
        before, after = done.stdout.split()
        self.assertEqual((before, self.finished()), ("heat", {after: [(1, 2)]}))

    def test_ranks_that_a_program_starts_twice_are_two_runs(self):
        self.run_program("""
            import multiprocessing, os

            def train(rank):
                os.environ.update(RANK=str(rank), WORLD_SIZE="2")
                with rankgrove.region("step"):
                    pass

            for _ in range(2):
                context = multiprocessing.get_context("fork")
                ranks = [context.Process(target=train, args=[rank]) for rank in range(2)]
                for process in ranks:
                    process.start()
                for process in ranks:
                    process.join()
        """)
        self.assertEqual(list(self.finished().values()), [[(0, 2), (1, 2)]] * 2)

    def test_a_launch_from_a_recording_program_is_a_run_of_its_own(self):
        self.run_program("""
            import os, subprocess, sys
            rankgrove.start("all")
            if "PALS_APID" not in os.environ:
                for rank in "01":
                    launch = {"PALS_APID": "a", "PALS_RANKID": rank, "PMI_SIZE": "2"}
                    subprocess.run([sys.executable, "-S", *sys.argv], env={**os.environ, **launch})
        """)
        self.assertEqual(sorted(self.finished().values()), [[(0, 1)], [(0, 2), (1, 2)]])

    def test_a_library_that_is_set_up_tells_what_the_environment_does_not(self):
        torch = SimpleNamespace(
            is_initialized=lambda: True, get_rank=lambda: 2, get_world_size=lambda: 3
        )
        with mock.patch.dict(sys.modules, {"torch.distributed": torch}):
            rankgrove.start()
        rankgrove.stop()
        os.environ.update(PALS_APID="a", PALS_RANKID="1")
        mpi = SimpleNamespace(
            Is_initialized=lambda: True,
            Is_finalized=lambda: False,
            COMM_WORLD=SimpleNamespace(Get_rank=lambda: 1, Get_size=lambda: 8),
        )
        with mock.patch.dict(sys.modules, {"mpi4py.MPI": mpi}):
            rankgrove.start()
        rankgrove.stop()
        self.assertEqual(sorted(self.finished().values()), [[(1, 8)], [(2, 3)]])

    def test_a_long_name_leaves_room_for_the_run(self):
        rankgrove.start("x" * 200)
        self.assertRegex(rankgrove.job(), r"^x{180}@\w{8}$")
        os.environ["RANKGROVE_RUN"] = "r" * 100
        rankgrove.start("x" * 200)
        self.assertEqual(rankgrove.job(), "x" * 135 + "@" + "r" * 64)

    def test_turns_are_not_kept_behind_a_link(self):
        elsewhere = self.directory / "elsewhere"
        elsewhere.mkdir()
        (self.temporary / f"rankgrove.runs.{os.geteuid()}").symlink_to(elsewhere)
        rankgrove.start("linked", rank=1, rank_count=2)
        self.assertEqual(list(self.finish().count("rank")), [1])
        self.assertEqual(list(elsewhere.iterdir()), [])
