package io.rankgrove.model.time;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.timeline.Categories;
import io.rankgrove.model.internal.timeline.Timeline;
import io.rankgrove.model.internal.timeline.TimelineQuery;
import io.rankgrove.model.internal.timeline.TimelineQuery.Content;
import io.rankgrove.model.internal.timeline.TimelineScan;
import java.util.List;
import java.util.stream.IntStream;

/** Asks plain questions of a job's time ranges. */
final class Timelines {
  private Timelines() {}

  static Timeline of(InMemoryJob job, Content content, int bins, int mostRows, String... shown) {
    TimelineQuery query =
        new TimelineQuery(
            new Categories(),
            List.of(shown),
            shown.length > 1 ? List.of(List.of(shown[0], shown[1])) : List.of(),
            content,
            new TimelineQuery.Axis(
                bins, 0, 0, Long.MAX_VALUE, Long.MAX_VALUE, Stretch.WHOLE, false, false),
            new TimelineQuery.Filter(Scope.ALL, rank -> true, thread -> true, stream -> true),
            mostRows);
    return TimelineScan.of(job.data(), query, Limits.DEFAULT);
  }

  static List<Window> windows(RangeSet set) {
    return IntStream.range(0, set.size())
        .mapToObj(i -> new Window(set.startNs(i), set.endNs(i)))
        .toList();
  }

  /** A track from starts and ends in turn. */
  static Track track(String category, long... times) {
    Track.Builder track = Track.builder(category);
    for (int i = 0; i < times.length; i += 2) {
      track.add(times[i], times[i + 1]);
    }
    return track.build();
  }
}
