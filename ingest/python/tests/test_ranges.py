import os
from unittest import mock

import rankgrove
from rankgrove import _ranges, _tree, region
from support import RecorderTest, eventually


def spans(job):
    """Category, name, start and end of every range, in seconds from the start of the window."""
    origin = min(record["windowStartNs"] for record in job.ranges)
    return sorted(
        (track["category"], *track["names"], (start - origin) / 1e9, (end - origin) / 1e9)
        for record in job.ranges
        for track in record["tracks"]
        for start, end in zip(track["starts"], track["ends"])
    )


class RangesTest(RecorderTest):
    def setUp(self):
        super().setUp()
        self.use_own_clock()

    def run_regions(self, *labels):
        for label in labels:
            with region(label):
                self.tick(1)

    def test_patterns_choose_regions_and_name_categories(self):
        os.environ["RANKGROVE_RANGES"] = "step, a.c"
        rankgrove.start(ranges="io = read*, other=step")
        self.run_regions("step", "steps", "read file", "abc", "step")
        expected = [("io", "read file", 2, 3), ("step", "step", 0, 1), ("step", "step", 4, 5)]
        self.assertEqual(spans(self.finish()), expected)

    def test_none_are_sent_unless_asked_for(self):
        rankgrove.start()
        self.run_regions("step")
        self.assertEqual(self.finish().ranges, [])

    def test_an_open_region_is_continued_and_idle_time_extends_the_window(self):
        rankgrove.start(ranges=["wait"], interval=0.005)
        with region("wait"):
            self.tick(2)
            eventually(lambda: self.spooled().ranges and spans(self.spooled()))
            self.tick(3)
        self.tick(4)
        job = self.finish()
        self.assertEqual(spans(job), [("wait", "wait", 0, 2), ("wait", "wait", 2, 5)])
        self.assertEqual(job.ranges[-1]["windowEndNs"] - job.ranges[0]["windowStartNs"], 9e9)
        self.assertEqual([r["sequence"] for r in job.ranges], list(range(len(job.ranges))))

    def test_many_ranges_take_several_records(self):
        self.enter(mock.patch.object(_ranges, "TARGET_BYTES", 1000))
        rankgrove.start(ranges="*", interval=60)
        self.run_regions(*["a", "b"] * 100)
        job = self.finish()
        self.assertEqual(sorted(span[2] for span in spans(job)), list(range(200)))
        self.assertLess(max(record["size"] for record in job.ranges), 1100)

    def test_a_full_buffer_joins_further_ranges_and_keeps_their_time(self):
        self.enter(mock.patch.object(_tree, "MAX_RANGES", 2))
        rankgrove.start(ranges="a", interval=60)
        self.run_regions(*["a", "idle"] * 5)
        with self.assertLogs("rankgrove"):
            job = self.finish()
        self.assertEqual([span[2:] for span in spans(job)], [(0, 1), (2, 3), (6, 9)])

    def test_ranges_add_up_to_the_time_however_flushes_fall(self):
        self.enter(mock.patch.object(_tree, "MAX_RANGES", 50))
        rankgrove.start(ranges="a", interval=0.001)
        with self.assertLogs("rankgrove"):
            self.run_regions(*["a", "idle"] * 10_000)
            job = self.finish()
        self.assertEqual(sum(end - start for _, _, start, end in spans(job)), 10_000)
