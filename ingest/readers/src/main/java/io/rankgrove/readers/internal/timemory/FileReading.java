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
  private final SortedMap<Integer, SortedMap<Integer, List<ThreadRegions>>> waiting =
      new TreeMap<>();

  /** One thread's regions of one component. */
  private record ThreadRegions(
      Component component, List<TimemoryRecord> regions, List<Integer> ids) {}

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
      visitors.put(
          section.key(),
          new Visitor(reading, section.component(), last, MeasurementReader.ofNumbers()));
    }
    Document.walk(file.input(), key -> Optional.ofNullable(visitors.get(key)));
    while (!reading.waiting.isEmpty()) {
      reading.send(reading.waiting.firstKey());
    }
  }

  private void collect(Component component, int rank, List<TimemoryRecord> regions) {
    Tags tags = Tags.of(rank, regions);
    int[] ids = paths.intern(regions);
    Map<Integer, ThreadRegions> components = new HashMap<>();
    for (int i = 0; i < ids.length; i++) {
      TimemoryRecord region = regions.get(i);
      if (ids[i] != Shape.ROOT && !region.inclusive.isEmpty()) {
        checkWidth(component, rank, region);
        ThreadRegions own =
            components.computeIfAbsent(
                tags.thread(region),
                t -> new ThreadRegions(component, new ArrayList<>(), new ArrayList<>()));
        own.regions().add(region);
        own.ids().add(ids[i]);
      }
    }
    SortedMap<Integer, List<ThreadRegions>> threads =
        waiting.computeIfAbsent(rank, r -> new TreeMap<>());
    components.forEach(
        (thread, own) -> threads.computeIfAbsent(thread, t -> new ArrayList<>()).add(own));
  }

  private void send(int listedRank) {
    int rank = file.rankOf(listedRank);
    SortedMap<Integer, List<ThreadRegions>> threads =
        Objects.requireNonNull(waiting.remove(listedRank));
    if (threads.isEmpty()) {
      out.add(rank, 0, Shape.EMPTY, List.of());
    }
    threads.forEach(
        (thread, components) -> {
          Subtree subtree =
              paths.subtree(
                  thread, components.stream().flatMap(s -> s.ids().stream()).mapToInt(id -> id));
          ThreadColumns columns = new ThreadColumns(subtree.shape().size());
          for (ThreadRegions own : components) {
            int[] positions = own.ids().stream().mapToInt(subtree::position).toArray();
            for (Component.Part part : own.component().parts()) {
              columns.add(part, own.regions(), positions);
            }
          }
          out.add(rank, thread, subtree.shape(), columns.build());
        });
  }

  private static void checkWidth(Component component, int rank, TimemoryRecord region) {
    if (region.inclusive.width() != component.layout().width()) {
      throw new BadInputException(
          "rank %s, record '%.80s': its 'accum' or 'value' holds %s numbers, but %s has %s"
              .formatted(
                  rank,
                  region.label,
                  region.inclusive.width(),
                  component.id(),
                  component.layout().width()));
    }
  }

  private record Visitor(
      FileReading reading, Component component, boolean last, MeasurementReader measurements)
      implements Document.Visitor {

    @Override
    public void rank(int rank, List<TimemoryRecord> regions) {
      reading.collect(component, rank, regions);
      if (last) {
        reading.send(rank);
      }
    }
  }
}
