package io.rankgrove.views.format;

import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.internal.assemble.TreeGraphs;
import io.rankgrove.views.format.Derivation.Origin;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.UnitScales;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Writes a frame of one location as arrays by node, for programs that draw large trees. A shared
 * node is written once, under its first caller.
 */
final class CompactWriter {
  private static final List<String> MPI_BYTES = List.of("bytes sent (inc)", "bytes received (inc)");

  private CompactWriter() {}

  static void write(StyledFrame view, List<Column> columns, OutputStream out) throws IOException {
    GraphFrame frame = view.frame();
    Graph graph = frame.graph();
    IntFunction<String> labels = NodeTexts.labels(view);
    Map<String, Integer> positions = new LinkedHashMap<>();
    int[] names = new int[graph.size()];
    Arrays.setAll(names, id -> positions.computeIfAbsent(labels.apply(id), k -> positions.size()));

    Map<String, Object> document = new LinkedHashMap<>();
    document.put("caption", view.caption());
    document.put("warnings", frame.run().warnings());
    document.put("tree", graph.isTree());
    document.put("labels", List.copyOf(positions.keySet()));
    document.put("names", names);
    document.put("parents", IntStream.range(0, graph.size()).map(graph::parent).toArray());
    putPaths(document, graph, view.derivation().origins());
    putAny(document, "sampled", NodeTexts.sampled(graph));
    if (view.derivation().callers()) {
      document.put("callers", true);
    }
    view.derivation().wholes().ifPresent(wholes -> document.put("wholes", new TreeMap<>(wholes)));
    document.put("columns", withValues(frame, columns));
    List<Column> bytes =
        MPI_BYTES.stream().flatMap(name -> frame.findColumn(name).stream()).toList();
    if (!bytes.isEmpty()) {
      document.put("bytes", withValues(frame, bytes));
    }
    document.put("available", describe(frame.columns()));
    document.put(
        UnitScales.FIELD, UnitScales.of(frame.columns().stream().map(c -> c.info().unit())));
    Records.writeJson(document, out);
  }

  /** A node has the id of the path that it comes from, so that other views can find it. */
  private static void putPaths(Map<String, Object> document, Graph graph, Map<Long, Origin> known) {
    List<Origin> origins =
        Arrays.stream(TreeGraphs.pathIds(graph))
            .mapToObj(id -> known.getOrDefault(id, new Origin(id, 1, false)))
            .toList();
    document.put("ids", origins.stream().map(o -> HexFormat.of().toHexDigits(o.pathId())).toList());
    int size = graph.size();
    putAny(
        document,
        "folded",
        IntStream.range(0, size).filter(id -> origins.get(id).hasInnerFrames()));
    putAny(document, "merged", IntStream.range(0, size).filter(id -> origins.get(id).paths() > 1));
  }

  private static void putAny(Map<String, Object> document, String field, IntStream nodes) {
    int[] positions = nodes.toArray();
    if (positions.length > 0) {
      document.put(field, positions);
    }
  }

  private static Records<Column> withValues(GraphFrame frame, List<Column> columns) {
    return describe(columns).field("values", column -> ColumnChoice.byNode(frame, column));
  }

  private static Records<Column> describe(List<Column> columns) {
    return new Records<>(columns)
        .field("name", Column::name)
        .field("kind", MetricList::kind)
        .field("unit", column -> column.info().unit());
  }
}
