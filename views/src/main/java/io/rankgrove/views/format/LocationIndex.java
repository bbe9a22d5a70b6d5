package io.rankgrove.views.format;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Rows;
import java.util.ArrayList;
import java.util.List;

/** Whether a frame's rows are written with a rank and with a thread. */
public record LocationIndex(boolean ranks, boolean threads) {
  /** Leaves out a level that the source lacks and that only reading it has filled with zeros. */
  public static LocationIndex of(GraphFrame frame) {
    Rows rows = frame.rows();
    String declared = frame.run().metadata().getOrDefault(Fragment.INDEX, "rank,thread");
    return new LocationIndex(
        rows.hasRanks()
            && (declared.contains("rank") || rows.locations().stream().anyMatch(l -> l.rank() > 0)),
        rows.hasThreads()
            && (declared.contains("thread")
                || rows.locations().stream().anyMatch(l -> l.thread() > 0)));
  }

  /** The names of the key columns. */
  List<String> names() {
    List<String> names = new ArrayList<>(List.of("node"));
    if (ranks) {
      names.add("rank");
    }
    if (threads) {
      names.add("thread");
    }
    return names;
  }
}
