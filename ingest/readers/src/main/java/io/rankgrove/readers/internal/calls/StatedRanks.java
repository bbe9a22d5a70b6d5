package io.rankgrove.readers.internal.calls;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Message;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.internal.FragmentMaker;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.ToIntFunction;

/** Sends the trees of a file that says itself which rank or thread each is of, as ours do. */
public final class StatedRanks {
  private StatedRanks() {}

  /**
   * Sends them in the order of their ranks and threads.
   *
   * @param given a rank from the user or the file's name, which replaces the file's only one
   * @param trees with {@link Location#MERGED} for a level that the file never states
   */
  public static void send(
      OptionalInt given,
      SortedMap<Location, StackTree> trees,
      List<Metric> metrics,
      FragmentMaker out) {
    requireStatedThroughout(trees.keySet(), Location::rank, "rank");
    requireStatedThroughout(trees.keySet(), Location::thread, "thread");
    long ranks = trees.keySet().stream().mapToInt(Location::rank).distinct().count();
    if (given.isPresent() && ranks > 1) {
      throw new BadInputException(
          Message.of(
              "the file holds %s ranks, but %s or its name makes it rank %s; read it by itself, under a name without a rank",
              ranks, Message.option("rank"), given.getAsInt()));
    }
    boolean byRank = given.isPresent() || trees.lastKey().rank() != Location.MERGED;
    boolean byThread = trees.keySet().stream().anyMatch(at -> at.thread() != Location.MERGED);
    out.metadata(Fragment.INDEX, "node" + (byRank ? ",rank" : "") + (byThread ? ",thread" : ""));
    trees.forEach(
        (at, tree) ->
            out.add(
                given.orElse(Math.max(0, at.rank())),
                Math.max(0, at.thread()),
                tree.shape(),
                tree.columns(metrics)));
  }

  private static void requireStatedThroughout(
      Set<Location> locations, ToIntFunction<Location> level, String name) {
    if (locations.stream().map(at -> level.applyAsInt(at) == Location.MERGED).distinct().count()
        > 1) {
      throw new BadInputException(
          "only some of its samples have a %1$s; remove the label with 'pprof -taghide=%1$s -proto'"
              .formatted(name));
    }
  }
}
