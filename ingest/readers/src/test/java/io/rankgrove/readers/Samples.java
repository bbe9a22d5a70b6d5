package io.rankgrove.readers;

import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Recordings by the real tools of small programs of ours. Those named stencil are of {@code
 * stencil.py}, which lies beside them.
 */
public final class Samples {
  private Samples() {}

  /** A copy that the test may change. */
  public static Path copy(String name, Path directory) throws IOException {
    Path copy = directory.resolve(Path.of(name).getFileName());
    try (InputStream sample = Samples.class.getResourceAsStream("/samples/" + name)) {
      Files.copy(sample, copy);
    }
    return copy;
  }

  /** The calls of a frame's graph, such as "main>solve", with ">main" for a root. */
  public static List<String> calls(GraphFrame frame) {
    Graph graph = frame.graph();
    List<String> calls = new ArrayList<>();
    IntStream.of(graph.roots()).forEach(root -> calls.add(">" + graph.node(root).name()));
    for (int id = 0; id < graph.size(); id++) {
      for (int child : graph.children(id)) {
        calls.add(graph.node(id).name() + ">" + graph.node(child).name());
      }
    }
    return calls;
  }

  /** A column summed by the name of the node. */
  public static Map<String, Double> byName(GraphFrame frame, String column) {
    Map<String, Double> sums = new TreeMap<>();
    for (int row = 0; row < frame.rows().size(); row++) {
      sums.merge(
          frame.graph().node(frame.rows().node(row)).name(),
          frame.column(column).get(row),
          Double::sum);
    }
    return sums;
  }

  public static double total(GraphFrame frame, String column) {
    return IntStream.range(0, frame.rows().size()).mapToDouble(frame.column(column)::get).sum();
  }
}
