package io.rankgrove.views.format.timemory;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.internal.timemory.Component;
import io.rankgrove.readers.internal.timemory.Component.Part;
import io.rankgrove.readers.internal.timemory.EntryLayout;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/** Finds the components in a frame: timemory's own, and one for each other metric. */
final class Components {
  private Components() {}

  static Collection<ComponentRows> of(GraphFrame frame) {
    Map<String, ComponentRows> components = new TreeMap<>();
    Set<String> covered = new HashSet<>();
    for (Component component : Component.allIn(frame.run().metadata())) {
      ComponentRows rows = new ComponentRows(frame, component);
      if (rows.hasValues()) {
        components.put(component.id(), rows);
        for (Part part : component.parts()) {
          covered.add(Metric.baseName(part.metric().name()));
          covered.add(Metric.baseName(part.difference().name()));
        }
      }
    }
    frame.columns().stream()
        .map(Column::info)
        .filter(ColumnInfo::isMetric)
        .map(ColumnInfo::metric)
        .sorted(Comparator.comparing(metric -> !metric.inclusive()))
        .filter(metric -> !covered.contains(Metric.baseName(metric.name())))
        .forEach(
            metric ->
                components.computeIfAbsent(
                    Metric.baseName(metric.name()), id -> other(frame, id, metric)));
    return components.values();
  }

  /** timemory's records are inclusive, so a metric that the frame has only exclusive is summed. */
  private static ComponentRows other(GraphFrame frame, String id, Metric given) {
    GraphFrame source = frame;
    Metric metric = given;
    if (!given.inclusive() && given.combine() == Combine.SUM && !given.ratio()) {
      metric = given.partner();
      source = frame.subgraphSum(given.name(), metric.name());
    } else if (given.ratio() && !PartColumns.hasRatioParts(frame, given)) {
      metric = Metric.inclusive(given.name(), given.unit());
    }
    List<Part> parts = List.of(new Part(metric, 0, 0, 1));
    return new ComponentRows(
        source, new Component(id, header(frame, id, metric), EntryLayout.of(metric), parts));
  }

  private static Map<String, Object> header(GraphFrame frame, String id, Metric metric) {
    int ranks = count(frame, Location::rank);
    int threads = count(frame, Location::thread);
    Map<String, Object> header = new LinkedHashMap<>();
    header.put(
        "properties",
        new TreeMap<>(Map.of("enum", id.toUpperCase(Locale.ROOT), "id", id, "ids", List.of(id))));
    header.put("type", id);
    header.put("description", id);
    header.put("unit_value", EntryWriter.plain(metric.scale()));
    header.put("unit_repr", metric.unit());
    header.put("thread_scope_only", metric.threadScoped());
    header.put("thread_count", threads);
    header.put("mpi_size", ranks);
    header.put("upcxx_size", 1);
    header.put("process_count", ranks);
    header.put("num_ranks", ranks);
    header.put("concurrency", threads);
    return header;
  }

  /** One more than the highest rank or thread, and 1 where they are merged. */
  static int count(GraphFrame frame, ToIntFunction<Location> number) {
    return 1 + frame.rows().locations().stream().mapToInt(number).reduce(0, Math::max);
  }
}
