package io.rankgrove.readers.internal.timemory;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.internal.Input;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The first pass over one component of a file: everything about it except its numbers. */
final class ComponentSurvey implements Document.Visitor {
  /**
   * What one file holds of one component.
   *
   * @param key the component's key in the file
   * @param threads the threads that have regions, for each rank that the file lists
   * @param declaredRanks the run's rank count according to the header, or 0
   */
  record Section(
      String key,
      Component component,
      boolean tree,
      boolean namesRanks,
      boolean namesThreads,
      NavigableMap<Integer, Set<Integer>> threads,
      int declaredRanks) {}

  private final String key;
  private final Limits limits;
  private final MeasurementReader measurements = MeasurementReader.ofSample();
  private final Map<String, Object> header = new LinkedHashMap<>();
  private final NavigableMap<Integer, Set<Integer>> threads = new TreeMap<>();
  private boolean tree;
  private boolean namesRanks;
  private boolean namesThreads;

  private ComponentSurvey(String key, Limits limits) {
    this.key = key;
    this.limits = limits;
  }

  /** The file's components; none for timemory's other files, such as {@code metadata.json}. */
  static List<Section> of(Input input) throws IOException {
    List<ComponentSurvey> surveys = new ArrayList<>();
    Document.walk(
        input,
        key -> {
          ComponentSurvey survey = new ComponentSurvey(key, input.limits());
          surveys.add(survey);
          return Optional.of(survey);
        });
    return surveys.stream()
        .filter(ComponentSurvey::isComponent)
        .map(ComponentSurvey::section)
        .toList();
  }

  @Override
  public MeasurementReader measurements() {
    return measurements;
  }

  @Override
  public void header(String field, Object value) {
    header.putIfAbsent(field, value);
  }

  @Override
  public void rank(int rank, List<TimemoryRecord> regions) {
    limits.check(Limit.RANKS, rank + 1L, "the rank count");
    Tags tags = new Tags(rank, regions);
    namesRanks |= tags.nameRanks();
    namesThreads |= tags.nameThreads();
    tree |= !regions.isEmpty() && regions.get(0).inTree;
    Set<Integer> own = regions.stream().map(tags::thread).collect(Collectors.toUnmodifiableSet());
    if (threads.put(rank, own) != null) {
      throw new BadInputException("'ranks' lists rank " + rank + " twice");
    }
  }

  private boolean isComponent() {
    return !threads.isEmpty() || header.containsKey("unit_repr");
  }

  private Section section() {
    ComponentHeader fields = new ComponentHeader(header);
    RawEntry sample = measurements.sample();
    limits.check(Limit.METRICS, sample.raw().length, "the number of values in an entry");
    Component component = Component.of(fields.id(key), fields, EntryLayout.of(fields, sample));
    return new Section(key, component, tree, namesRanks, namesThreads, threads, fields.rankCount());
  }
}
