package io.rankgrove.model.internal.timeline;

import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.time.RangeSet;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ranges of one rank that pass a query's filter, by the names of categories. */
final class RankRanges {
  private final TimelineQuery query;
  private final boolean hasBlocks;
  private final Window window;
  private final boolean wrapsMpi;
  private final List<RangePart.Block> blocks;
  private final List<Track> tracks;
  private final Map<String, List<Track>> asSent;
  private final Map<String, List<Track>> selections = new HashMap<>();
  private final Map<String, RangeSet> unions = new HashMap<>();

  /** For {@code observed} and {@code wrapsMpi}, see {@link BusyTime#of}. */
  RankRanges(List<RangePart.Block> all, TimelineQuery query, Window observed, boolean wrapsMpi) {
    this.query = query;
    window = observed;
    this.wrapsMpi = wrapsMpi;
    hasBlocks = !all.isEmpty();
    blocks =
        all.stream()
            .filter(block -> query.filter().threads().test(block.thread()))
            .map(
                block ->
                    new RangePart.Block(
                        block.rank(), block.thread(), onChosenStreams(block, query)))
            .toList();
    tracks = blocks.stream().flatMap(block -> block.tracks().stream()).toList();
    asSent = tracks.stream().collect(Collectors.groupingBy(Track::category));
  }

  /** Whether the rank has ranges, but none on the chosen threads and streams. */
  boolean isFilteredOut() {
    return tracks.isEmpty() && hasBlocks;
  }

  /** How much of the time lies before the first range or after the last, if there are kernels. */
  long gpuMarginsNs(RangeSet observed) {
    if (!Categories.hasKernels(tracks)) {
      return 0;
    }
    Window extent = tracks.stream().map(Track::extent).reduce(Window.NONE, Window::hull);
    return observed.lengthNs() - observed.overlap(RangeSet.of(List.of(extent))).lengthNs();
  }

  Set<String> sentCategories() {
    return asSent.keySet();
  }

  /** The categories that have a row because they were asked for or because they occur here. */
  Set<String> shownCategories() {
    Set<String> shown = query.named();
    if (query.shown().isEmpty()) {
      shown.addAll(sentCategories());
      Categories.SHOWN_UNASKED.stream().filter(name -> !tracks(name).isEmpty()).forEach(shown::add);
    }
    return shown;
  }

  List<Track> tracks(String category) {
    return query.categories().hasRule(category)
        ? selections.computeIfAbsent(category, this::select)
        : asSent.getOrDefault(category, List.of());
  }

  private List<Track> select(String category) {
    Categories categories = query.categories();
    if (!category.equals(Categories.BUSY)
        || categories.defined().contains(category)
        || Categories.hasKernels(tracks)) {
      return categories.select(category, tracks);
    }
    Track busy = BusyTime.of(blocks, categories, window, wrapsMpi);
    return busy.size() == 0 ? List.of() : List.of(busy);
  }

  private static List<Track> onChosenStreams(RangePart.Block block, TimelineQuery query) {
    return block.tracks().stream()
        .filter(track -> query.filter().streams().test(track.stream()))
        .toList();
  }

  RangeSet union(String category) {
    return unions.computeIfAbsent(category, name -> RangeSet.union(tracks(name)));
  }

  RangeSet overlap(List<String> categories) {
    return categories.stream().map(this::union).reduce(RangeSet::overlap).orElseThrow();
  }

  /** From the first start to the last end of what is shown. */
  Window extent() {
    return Stream.concat(
            shownCategories().stream(), query.overlaps().stream().flatMap(List::stream))
        .flatMap(category -> tracks(category).stream())
        .map(Track::extent)
        .reduce(Window.NONE, Window::hull);
  }

  Timeline.RankSummary summary(int rank, RangeSet observed, long zeroNs) {
    RangeSet compute = union(Categories.COMPUTE).overlap(observed);
    RangeSet communication = union(Categories.COMMUNICATION).overlap(observed);
    long startNs = observed.size() == 0 ? 0 : observed.startNs(0) - zeroNs;
    return new Timeline.RankSummary(
        rank,
        startNs,
        startNs + observed.extent().lengthNs(),
        observed.lengthNs(),
        union(Categories.BUSY).overlap(observed).lengthNs(),
        compute.lengthNs(),
        communication.lengthNs(),
        compute.overlap(communication).lengthNs());
  }
}
