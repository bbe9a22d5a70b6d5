package io.rankgrove.model.internal.timeline;

import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.time.RangeSet;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Works out when a rank without kernels was busy. Ranges nest, so each thread's waiting is taken
 * out of the ranges around it.
 */
final class BusyTime {
  private static final String PYTHON_FRAMES = "python_function";

  /** PyTorch's ranges that stay open while the thread waits for a collective on another thread. */
  private static final Set<String> ENCLOSING = Set.of("user_annotation", PYTHON_FRAMES);

  private final Categories categories;
  private final SortedMap<Integer, List<Track>> byThread = new TreeMap<>();
  private final Track.Builder busy = Track.builder(Categories.BUSY);

  private BusyTime(List<RangePart.Block> blocks, Categories categories) {
    this.categories = categories;
    blocks.forEach(
        block ->
            byThread
                .computeIfAbsent(block.thread(), any -> new ArrayList<>())
                .addAll(block.tracks()));
  }

  /**
   * Gives ranges that overlap where several threads are busy.
   *
   * @param wrapsMpi whether the ranges come from a recorder that marks every MPI call, and other
   *     regions only on request
   */
  static Track of(
      List<RangePart.Block> blocks, Categories categories, Window observed, boolean wrapsMpi) {
    BusyTime time = new BusyTime(blocks, categories);
    time.addMarkedWork();
    if (wrapsMpi || time.busy.size() == 0) {
      time.addTimeOutsideMpi(observed);
    }
    return time.busy.build();
  }

  private void addMarkedWork() {
    List<Track> all = byThread.values().stream().flatMap(List::stream).toList();
    RangeSet offloaded =
        RangeSet.union(all.stream().map(track -> track.keeping(Categories::isGloo)).toList());
    byThread.forEach(
        (thread, tracks) -> {
          RangeSet waiting = RangeSet.union(categories.select(Categories.WAITING, tracks));
          // A helper thread has frames open while it sleeps.
          boolean isMain = thread.equals(byThread.firstKey());
          List<Track> work =
              categories.select(Categories.BUSY, tracks).stream()
                  .filter(track -> isMain || !track.category().equals(PYTHON_FRAMES))
                  .filter(track -> isMain || !track.stream().equals("asynchronous"))
                  .toList();
          RangeSet inner = union(work.stream().filter(track -> !encloses(track)));
          add(RangeSet.union(work).minus(offloaded.minus(inner)).minus(waiting));
        });
  }

  /** Where only the waiting is marked, the first thread that calls MPI works for the rest. */
  private void addTimeOutsideMpi(Window observed) {
    byThread.values().stream()
        .filter(tracks -> !categories.select(Categories.MPI, tracks).isEmpty())
        .findFirst()
        .map(tracks -> RangeSet.union(categories.select(Categories.WAITING, tracks)))
        .ifPresent(waiting -> add(RangeSet.of(List.of(observed)).minus(waiting)));
  }

  private static boolean encloses(Track track) {
    return ENCLOSING.contains(track.category());
  }

  private static RangeSet union(Stream<Track> tracks) {
    return RangeSet.union(tracks.toList());
  }

  private void add(RangeSet set) {
    for (int range = 0; range < set.size(); range++) {
      busy.add(set.startNs(range), set.endNs(range));
    }
  }
}
