import inspect
from unittest import mock

import rankgrove
from rankgrove import _regions, _tree, region
from support import RecorderTest, eventually, paths


class RegionsTest(RecorderTest):
    def setUp(self):
        super().setUp()
        self.use_own_clock()
        rankgrove.start("heat", interval=0.005)

    def test_paths_have_inclusive_and_exclusive_time_with_statistics(self):
        with region("main"):
            self.tick(1)
            for seconds in (2, 3):
                with region("solve"):
                    self.tick(seconds)
        job = self.finish()
        self.assertEqual(job.total(), {"main": 6, "main/solve": 5})
        self.assertEqual(job.total("time"), {"main": 1, "main/solve": 5})
        self.assertEqual(job.laps(), {"main": 1, "main/solve": 2})
        self.assertEqual(job.total(field="sumsOfSquares"), {"main": 36, "main/solve": 13})
        self.assertIn((0, "main/solve", 2), job.cells(field="minima"))
        self.assertIn((0, "main/solve", 3), job.cells(field="maxima"))

    def test_an_open_region_counts_up_to_each_flush_and_its_lap_once(self):
        with region("main"), region("wait"):
            self.tick(4)
            eventually(lambda: self.spooled().total() == {"main": 4, "main/wait": 4})
            # While the test's clock stands still, a flush finds nothing to send.
            latest = [fragment for fragment in self.spooled().fragments if paths(fragment)][-1]
            self.assertEqual(paths(latest)[latest["openNode"]], "main/wait")
            self.assertEqual(self.spooled().laps(), {"main": 0, "main/wait": 0})
            self.tick(1)
        job = self.finish()
        self.assertEqual(job.total(), {"main": 5, "main/wait": 5})
        self.assertEqual(job.total(field="sums"), job.total())
        self.assertEqual([f["last"] for f in job.fragments[-2:]], [False, True])
        self.assertEqual(list(job.count("sequence")), list(range(len(job.fragments))))

    def test_an_exception_leaves_the_region_and_passes(self):
        with self.assertRaises(KeyError), region("fails"):
            raise KeyError
        with region("next"):
            pass
        self.assertEqual(self.finish().laps(), {"fails": 1, "next": 1})

    def test_an_interrupt_on_entry_passes_and_spoils_nothing(self):
        with self.assertRaises(KeyboardInterrupt), region("main"):
            with mock.patch.object(_regions, "perf_counter_ns", side_effect=KeyboardInterrupt):
                region("step").__enter__()
        self.assertEqual(self.finish().laps(), {"main": 1})

    def test_inner_regions_close_with_an_outer_one_and_only_once(self):
        inner = region("inner")
        with region("outer"):
            inner.__enter__()
        with region("next"):
            inner.__exit__(None, None, None)
            self.tick(1)
        job = self.finish()
        self.assertEqual(job.laps(), {"outer": 1, "outer/inner": 1, "next": 1})
        self.assertEqual(job.total()["next"], 1)

    def test_one_region_object_may_nest_and_any_label_is_text(self):
        shared = region(7)
        with shared, shared, region("\udcff" + "🌲" * 20_000):
            pass
        self.assertEqual(list(self.finish().laps()), ["7", "7/7", "7/7/?" + "🌲" * 10_922])

    def test_decorators_keep_names_results_and_kinds_of_method(self):
        class Model:
            @region
            def fit(self, x):
                return x + self.size()

            @region("size")
            @staticmethod
            def size():
                return 2

        self.assertEqual(Model().fit(1), 3)
        self.assertEqual(list(inspect.signature(Model.fit).parameters), ["self", "x"])
        name = Model.fit.__qualname__
        self.assertEqual(self.finish().laps(), {name: 1, name + "/size": 1})

    def test_a_generator_is_timed_without_its_consumer(self):
        @region("load")
        def load():
            with region("file"):
                for item in range(2):
                    self.tick(1)
                    yield item

        items = []
        for item in load():
            with region("use"):
                items.append(item)
                self.tick(10)
        self.assertEqual(items, [0, 1])
        self.assertTrue(inspect.isgeneratorfunction(load))
        self.assertEqual(self.finish().total(), {"load": 2, "load/file": 2, "use": 20})

    def test_a_generator_still_takes_send_throw_and_close(self):
        closed = []

        @region("echo")
        def echo():
            try:
                yield (yield 0)
            except KeyError:
                return "thrown"
            finally:
                closed.append(True)

        thrown, dropped = echo(), echo()
        self.assertEqual([next(thrown), thrown.send(5), next(dropped)], [0, 5, 0])
        with self.assertRaisesRegex(StopIteration, "thrown"):
            thrown.throw(KeyError())
        dropped.close()
        self.assertEqual(closed, [True, True])

    def test_time_past_the_limit_of_paths_stays_in_the_enclosing_region(self):
        with mock.patch.object(_tree, "MAX_PATHS", 3), self.assertLogs("rankgrove") as logs:
            with region("main"):
                for step in range(5):
                    with region(f"step {step}"), region("inner"):
                        self.tick(1)
        self.assertEqual(len(logs.output), 1)
        exclusive = {"main": 4, "main/step 0": 0, "main/step 0/inner": 1}
        self.assertEqual(self.finish().total("time"), exclusive)

    def test_a_second_start_finishes_the_first_job_and_a_like_one_changes_nothing(self):
        with region("first"):
            rankgrove.start("heat", interval=0.005)
        rankgrove.start("other")
        with region("second"):
            pass
        job = self.finish()
        with region("after the end"):
            pass
        sent = {(f["job"].partition("@")[0], label) for f in job.fragments for label in paths(f)}
        self.assertEqual(sent, {("heat", "first"), ("other", "second")})
        self.assertEqual((len(job.count("source")), job.count("last")[True]), (2, 2))

    def test_custom_metrics_combine_by_path(self):
        size, peak = rankgrove.metric("size", "B"), rankgrove.metric("peak", combine="max")
        size.record(1)
        with region("main"), region("copy"):
            for value in (3, 9, 4):
                size.record(value)
                peak.record(value)
            with self.assertLogs("rankgrove"):
                for wrong in (float("nan"), float("inf"), None, "many"):
                    size.record(wrong)
        job = self.finish()
        self.assertEqual(job.total("size"), {"(no region)": 1, "main": 0, "main/copy": 16})
        self.assertEqual(job.total("size", "counts")["main/copy"], 3)
        self.assertEqual(max(job.cells("peak")), (0, "main/copy", 9))
        columns = {
            (c["name"], c["unit"], c["combine"]) for f in job.fragments for c in f["columns"]
        }
        self.assertLessEqual({("size", "B", "SUM"), ("peak", "", "MAX")}, columns)

    def test_a_metric_cannot_be_declared_in_two_ways(self):
        rankgrove.metric("energy", "J")
        for arguments in (("energy", "kJ"), ("time",), (" ",), ("x (inc)",), ("x", "", "mean")):
            with self.subTest(arguments), self.assertRaises(ValueError):
                rankgrove.metric(*arguments)
