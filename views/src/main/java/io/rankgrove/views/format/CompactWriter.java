package io.rankgrove.views.format;

import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.internal.assemble.TreeGraphs;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.UnitScales;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Writes a frame of one location as arrays by node, for programs that draw large trees. A shared
 * node is written once, under its first caller.
 */
final class CompactWriter {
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
    LongStream pathIds = Arrays.stream(TreeGraphs.pathIds(graph));
    document.put("ids", pathIds.mapToObj(HexFormat.of()::toHexDigits).toList());
    int[] sampled = NodeTexts.sampled(graph).toArray();
    if (sampled.length > 0) {
      document.put("sampled", sampled);
    }
    document.put("columns", describe(columns).field("values", c -> ColumnChoice.byNode(frame, c)));
    document.put("available", describe(frame.columns()));
    document.put(
        UnitScales.FIELD, UnitScales.of(frame.columns().stream().map(c -> c.info().unit())));
    Records.writeJson(document, out);
  }

  private static Records<Column> describe(List<Column> columns) {
    return new Records<>(columns)
        .field("name", Column::name)
        .field("kind", MetricList::kind)
        .field("unit", column -> column.info().unit());
  }
}
