import importlib
import importlib.util
import unittest

from rankgrove import _hatchet


@unittest.skipUnless(importlib.util.find_spec("hatchet"), "needs llnl-hatchet")
class HatchetTest(unittest.TestCase):
    def setUp(self):
        hatchet, pandas = map(importlib.import_module, ("hatchet", "pandas"))
        graph = hatchet.GraphFrame.from_lists(["main"]).graph
        columns = ["node", "rank", "thread", "name", "time", "laps.time", "max.time", "mean.time"]
        rows = [
            (graph.roots[0], 0, 0, "main", 1.0, 1, 1.0, 1.0),
            (graph.roots[0], 0, 1, "main", 6.0, 2, 4.0, 3.0),
            (graph.roots[0], 1, 0, "main", 2.0, 1, 2.0, 2.0),
        ]
        table = pandas.DataFrame(rows, columns=columns).set_index(columns[:3])
        frame = hatchet.GraphFrame(graph, table, ["time"], [])
        self.frame = _hatchet.mended(frame, keep_threads=False)

    def test_each_statistic_of_threads_is_merged_by_its_rule(self):
        table = self.frame.dataframe.drop(columns="name").fillna(-1)
        self.assertEqual(table.to_numpy().tolist(), [[7, 3, 4, -1], [2, 1, 2, 2]])

    def test_ranks_that_fail_a_filter_are_blank_or_without_a_squash_gone(self):
        for squash, laps in (True, [3, -1]), (False, [3]):
            kept = self.frame.filter(lambda row: row["time"] > 5, squash, False, 1)
            self.assertEqual(kept.dataframe["laps.time"].fillna(-1).tolist(), laps)

    def test_a_query_works_once_the_ranks_are_dropped(self):
        self.frame.drop_index_levels()
        kept = self.frame.filter('MATCH (".", p) WHERE p."time" > 1')
        self.assertEqual(kept.dataframe["time"].tolist(), [4.5])
