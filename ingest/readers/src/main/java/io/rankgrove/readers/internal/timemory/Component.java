package io.rankgrove.readers.internal.timemory;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.timemory.EntryLayout.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A timemory component as metrics. It travels in a job's metadata, so that the job can be written
 * out as timemory would.
 *
 * @param header the fields before the records, in their order
 * @param parts its inclusive metrics, one for each item of {@code repr_data} and {@code stats}
 */
public record Component(
    String id, Map<String, Object> header, EntryLayout layout, List<Part> parts) {
  /** The annotation that lists the threads of a tree node that several ran, such as "1,2". */
  public static final String THREADS = "threads";

  private static final String METADATA_PREFIX = "timemory.";
  private static final String LAYOUT_FIELD = "layout";

  /**
   * One metric of a component.
   *
   * @param position its place among the parts
   * @param item the raw item that holds its value; a ratio's denominator is the next
   * @param statisticsFactor what timemory's statistics are multiplied by to be in the metric's unit
   */
  public record Part(Metric metric, int position, int item, double statisticsFactor) {
    /** The metric that holds {@code value - accum} for the records in which the two differ. */
    public Metric difference() {
      return new Metric(
          inclusiveName(Metric.baseName(metric.name()) + ".value_minus_accum"),
          metric.unit(),
          metric.scale(),
          true,
          metric.threadScoped(),
          Combine.SUM,
          metric.ratio());
    }
  }

  static Component of(String id, ComponentHeader header, EntryLayout layout) {
    List<Part> parts = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int item = 0; item < layout.scales().size(); item++) {
      boolean rate = layout.kind() == Kind.RATE && item == 1;
      String name = id;
      if (rate) {
        name += ".rate";
      } else if (layout.kind() == Kind.ITEMS && layout.rawForm() != ValueForm.SCALAR) {
        String label = header.labelCount() > 0 ? header.text("type", item).replace(' ', '_') : "";
        name += "." + (label.isEmpty() || !names.add(label) ? label + item : label);
      }
      Metric metric =
          new Metric(
              inclusiveName(name),
              rate ? header.text("unit_repr", 0) + "/sec" : header.text("unit_repr", item),
              layout.scales().get(item),
              true,
              header.threadScoped(),
              Combine.SUM,
              rate || layout.kind() == Kind.RATIO);
      parts.add(new Part(metric, item, rate ? 0 : item, rate ? layout.rateFactor() : 1));
    }
    return new Component(id, header.fields(), layout, parts);
  }

  /** The components that a job's metadata describes, by id. */
  public static List<Component> allIn(Map<String, String> metadata) {
    return new TreeMap<>(metadata)
        .entrySet().stream()
            .filter(entry -> entry.getKey().startsWith(METADATA_PREFIX))
            .flatMap(
                e -> parse(e.getKey().substring(METADATA_PREFIX.length()), e.getValue()).stream())
            .toList();
  }

  void describeIn(FragmentMaker out) throws IOException {
    Map<String, Object> fields = new LinkedHashMap<>(header);
    fields.put(LAYOUT_FIELD, layout.toFields());
    out.metadata(METADATA_PREFIX + id, SmallJson.print(fields));
  }

  /** Whether timemory knows it by this name, in any letter case. */
  boolean isNamed(String name) {
    return names().anyMatch(name::equalsIgnoreCase);
  }

  /**
   * Whether the start of a file's name, which may have a prefix of the user's, ends in its name.
   */
  boolean labels(String stem) {
    return names().anyMatch(stem::endsWith);
  }

  private Stream<String> names() {
    return Stream.concat(Stream.of(id), new ComponentHeader(header).aliases())
        .filter(n -> !n.isEmpty());
  }

  private static Optional<Component> parse(String id, String json) {
    try {
      if (SmallJson.parse(json) instanceof Map<?, ?> all
          && all.remove(LAYOUT_FIELD) instanceof Map<?, ?> layout) {
        Map<String, Object> header = new LinkedHashMap<>();
        all.forEach((field, value) -> header.put(field.toString(), value));
        return EntryLayout.fromFields(layout)
            .map(known -> of(id, new ComponentHeader(header), known));
      }
      return Optional.empty();
    } catch (IOException | BadInputException notWrittenByThisReader) {
      return Optional.empty();
    }
  }

  private static String inclusiveName(String name) {
    return name + " (inc)";
  }
}
