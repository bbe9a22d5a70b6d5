"""What the tree of a sampled program shows. tests/long has the cases that need more time."""

import math
import random
import time
from unittest import mock

import rankgrove
from rankgrove import _frame_tree, _recorder, _sampler
from sampling_support import SamplingTest
from support import paths


class TreeTest(SamplingTest):
    def test_an_unmodified_script_gives_one_tree_whose_root_is_the_wall_time(self):
        began = time.monotonic()
        job = self.sample(
            """
            import threading, decimal

            def helper():
                burn(0.3)
                nap(0.3)

            began = time.monotonic()
            burn(0.3)
            nap(0.3)
            thread = threading.Thread(target=helper)
            thread.start()
            thread.join()
            print(time.monotonic() - began)
            """,
            RANKGROVE_METADATA="site=a%2Cb%3D%C3%A9",
        )
        wall = job.total(thread=0)["program"]
        self.assertTrue(float(self.output) < wall < time.monotonic() - began + 0.02)
        self.assertAlmostEqual(job.seconds(thread=0), wall, 6)
        self.assertGreaterEqual(min(seconds for _, _, seconds in job.cells("time")), 0)
        for thread, top in ((0, "program/<module> (train.py)/"), (1, "/helper (train.py)/")):
            self.assertGreater(job.running(top + "burn (train.py)", thread), 0.05)
            self.assertGreater(job.seconds(top + "nap (train.py)/(blocked)", thread=thread), 0.05)
        self.assertEqual({path.split("/")[0] for path in job.total(thread=1)}, {"(other threads)"})
        for clutter in ("importlib", "rankgrove", "_bootstrap"):
            self.assertEqual([path for path in job.total() if clutter in path], [])
        self.assertEqual(job.ends(), [("train", 0, 1)])
        self.assertEqual((job.metadata()["site"], job.metadata()["threads"]), ("a,b=é", "2"))

    def test_a_backward_pass_is_marked_once_the_process_uses_a_gpu(self):
        for package in ("torch", "torch/autograd"):
            self.write("", package + "/__init__.py")
        self.write("_initialized = False", "torch/cuda.py")
        self.write("def _engine_run_backward(): time.sleep(0.2)", "torch/autograd/graph.py")
        job = self.sample("""
            import torch.cuda
            from torch.autograd.graph import _engine_run_backward

            def on_cpu():
                _engine_run_backward()

            def on_gpu():
                _engine_run_backward()

            on_cpu()
            torch.cuda._initialized = True
            on_gpu()
            """)
        self.assertGreater(job.seconds("on_cpu", "graph.py)/(blocked)"), 0.05)
        self.assertGreater(job.seconds("on_gpu", "graph.py)/(GPU backward)/(blocked)"), 0.05)

    def test_frames_hang_below_regions_without_those_that_were_there_at_the_entry(self):
        job = self.sample("""
            import contextlib, rankgrove

            @contextlib.contextmanager
            def phase(name):
                with rankgrove.region(name):
                    yield

            def train():
                with rankgrove.region("step"), phase("load"):
                    burn(0.3)
                    rankgrove.metric("samples").record(1000)

            rankgrove.start(parameters={"n": 20})
            train()
        """)
        self.assertGreater(job.total("samples")["program/step/load/burn (train.py)"], 5)
        self.assertAlmostEqual(job.seconds("program/step"), job.total()["program/step"], 6)
        self.assertEqual(job.laps()["program/step/load"], 1)
        self.assertEqual(job.total("own samples")["program/step/load"], 1000)
        self.assertEqual(job.ends(), [("train", 0, 1)])
        self.assertIn({"n": "20"}, [fragment["parameters"] for fragment in job.fragments])
        for fragment in job.fragments:
            shape = fragment["shape"]
            marks = {(one["node"], one["name"], one["value"]) for one in shape["annotations"]}
            frames = [at for at, label in enumerate(shape["labels"]) if label.endswith(")")]
            self.assertEqual(marks, {(at, "sampled", "true") for at in frames})
            for at in frames:
                self.assertTrue(math.isnan(fragment["columns"][0]["laps"][at]))

    def test_workers_are_threads_of_their_rank_however_they_are_started(self):
        job = self.sample("""
            import multiprocessing

            def fork(): nap(0.3)
            def spawn(): nap(0.3)
            def forkserver(): nap(0.3)

            if __name__ == "__main__":
                workers = [
                    multiprocessing.get_context(work.__name__).Process(target=work)
                    for work in (fork, spawn, forkserver)
                ]
                for worker in workers:
                    worker.start()
                for worker in workers:
                    worker.join()
        """)
        self.assertEqual((job.ends(), len(job.count("source"))), ([("train", 0, 1)], 1))
        for method in ("fork", "spawn", "forkserver"):
            leaf = f"/{method} (train.py)/nap (train.py)/(blocked)"
            ((thread, path),) = {cell[:2] for cell in job.cells() if cell[1].endswith(leaf)}
            self.assertGreaterEqual(thread, 1000)
            self.assertRegex(
                path, r"^\(other threads\)/[\w.]*run \(multiprocessing/process.py\)/\w+ "
            )


class DivisionTest(SamplingTest):
    """The samples are given, and the clock is the test's."""

    def begin(self):
        self.use_own_clock()
        self.enter(mock.patch.object(_sampler, "Sampler"))
        self.enter(mock.patch.object(_recorder, "_has_started", True))
        rankgrove.start(sample=100, interval=3600)
        return _recorder.own_tree()

    def test_the_root_does_not_carry_over_into_a_later_run_without_sampling(self):
        self.begin()
        with rankgrove.region("sampled"):
            self.tick(1)
        rankgrove.start("later")
        with rankgrove.region("plain"):
            self.tick(1)
        labels = [fragment["shape"]["labels"] for fragment in self.finish().fragments]
        self.assertEqual([shape for shape in labels if "plain" in shape], [["plain"]])

    def test_what_is_left_after_children_and_blocked_time_is_divided_by_weight(self):
        tree = self.begin()
        with rankgrove.region("step"):
            step = tree.entered.timer
            self.tick(10)
            with rankgrove.region("unsampled"):
                self.tick(5)
            tree.frames.add(step, ["a"], 1, 0)
            tree.frames.add(step, ["a", "b"], 2, 0)
            tree.frames.add(step, ["a"], 0, 4 * 10**9)
            job = self.finish()
        expected = {"": 0, "/unsampled": 5, "/a": 2, "/a/b": 4, "/a/(blocked)": 4}
        expected = {"program": 0, **{"program/step" + k: v for k, v in expected.items()}}
        self.assertEqual(job.total("time"), expected)
        self.assertEqual(job.total()["program/step/a"], 10)
        (opened,) = (paths(one)[one["openNode"]] for one in job.fragments if one["openNode"] >= 0)
        self.assertEqual(opened, "program/step/a/(blocked)")

    def test_any_samples_keep_the_total_and_the_bound(self):
        self.enter(mock.patch.object(_frame_tree, "MAX_FRAMES", 20))
        tree, chance = self.begin(), random.Random(1)
        for _ in range(300):
            with rankgrove.region(chance.choice("xyz")):
                self.tick(1)
                ns = chance.randrange(1, 10**10)
                labels = chance.choices("abcdef", k=chance.randrange(6))
                region = chance.choice([tree.root, tree.entered.timer])
                tree.frames.add(region, labels, *chance.choice([(ns, 0), (0, ns)]))
        job = self.finish()
        self.assertAlmostEqual(job.seconds(), 300, 5)
        self.assertEqual(sum(job.total("samples").values()), 300)
        self.assertGreaterEqual(min(job.total("time").values()), 0)
        self.assertLessEqual(len([path for path in job.total() if path[-1] in "abcdef"]), 20)

    def test_a_rate_that_makes_no_sense_is_refused(self):
        for rate in (-1, 0.5, 1001, math.nan):
            with self.assertRaisesRegex(ValueError, "from 1 to 1000 samples a second"):
                rankgrove.start(sample=rate)
