package io.rankgrove.readers.internal.timemory;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Subtree;
import io.rankgrove.readers.internal.timemory.ComponentSurvey.Section;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The second pass over a file. A fragment holds all of a thread's components, so a rank goes out
 * when the last chosen component has been read for it. With one component that is at once.
 */
final class FileReading {
  private final RunFile file;
  private final FragmentMaker out;
  private final CallPaths paths;
  private final SortedMap<Integer, SortedMap<Integer, List<Share>>> waiting = new TreeMap<>();

  /** One thread's regions of one component. */
  private record Share(Component component, List<TimemoryRecord> regions, List<Integer> ids) {}

  private FileReading(RunFile file, FragmentMaker out) {
    this.file = file;
    this.out = out;
    paths = new CallPaths(file.input().limits());
  }

  static void read(RunFile file, FragmentMaker out) throws IOException {
    FileReading reading = new FileReading(file, out);
    Map<String, Document.Visitor> visitors = new HashMap<>();
    for (Section section : file.sections()) {
      section.component().describeIn(out);
      boolean last = visitors.size() == file.sections().size() - 1;
      visitors.put(section.key(), reading.new Visitor(section.component(), last));
    }
    Document.walk(file.input(), key -> Optional.ofNullable(visitors.get(key)));
    while (!reading.waiting.isEmpty()) {
      reading.send(reading.waiting.firstKey());
    }
  }

  private void collect(Component component, int rank, List<TimemoryRecord> regions) {
    Tags tags = new Tags(rank, regions);
    int[] ids = paths.intern(regions);
    Map<Integer, Share> shares = new HashMap<>();
    for (int i = 0; i < ids.length; i++) {
      TimemoryRecord region = regions.get(i);
      if (ids[i] != Shape.ROOT && !region.inclusive.isEmpty()) {
        checkWidth(component, rank, region);
        Share share =
            shares.computeIfAbsent(
                tags.thread(region),
                t -> new Share(component, new ArrayList<>(), new ArrayList<>()));
        share.regions().add(region);
        share.ids().add(ids[i]);
      }
    }
    SortedMap<Integer, List<Share>> threads = waiting.computeIfAbsent(rank, r -> new TreeMap<>());
    shares.forEach(
        (thread, share) -> threads.computeIfAbsent(thread, t -> new ArrayList<>()).add(share));
  }

  private void send(int listedRank) {
    int rank = file.rankOf(listedRank);
    SortedMap<Integer, List<Share>> threads = Objects.requireNonNull(waiting.remove(listedRank));
    if (threads.isEmpty()) {
      out.add(rank, 0, Shape.EMPTY, List.of());
    }
    threads.forEach(
        (thread, shares) -> {
          Subtree subtree =
              paths.subtree(
                  thread, shares.stream().flatMap(s -> s.ids().stream()).mapToInt(id -> id));
          ThreadColumns columns = new ThreadColumns(subtree.shape().size());
          for (Share share : shares) {
            int[] positions = share.ids().stream().mapToInt(subtree::position).toArray();
            share
                .component()
                .parts()
                .forEach(part -> columns.add(part, share.regions(), positions));
          }
          out.add(rank, thread, subtree.shape(), columns.build());
        });
  }

  private static void checkWidth(Component component, int rank, TimemoryRecord region) {
    if (region.inclusive.width() != component.layout().width()) {
      throw new BadInputException(
          String.format(
              Locale.ROOT,
              "rank %d, record '%.80s': its 'accum' or 'value' holds %d numbers, but %s has %d",
              rank,
              region.label,
              region.inclusive.width(),
              component.id(),
              component.layout().width()));
    }
  }

  private final class Visitor implements Document.Visitor {
    private final MeasurementReader measurements = MeasurementReader.ofNumbers();
    private final Component component;
    private final boolean last;

    Visitor(Component component, boolean last) {
      this.component = component;
      this.last = last;
    }

    @Override
    public MeasurementReader measurements() {
      return measurements;
    }

    @Override
    public void rank(int rank, List<TimemoryRecord> regions) {
      collect(component, rank, regions);
      if (last) {
        send(rank);
      }
    }
  }
}
