package io.rankgrove.views.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.jhdf.api.DatasetCreationOptions;
import io.jhdf.api.WritableGroup;
import io.jhdf.exceptions.HdfException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.Node;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.model.frame.RunInfo;
import io.rankgrove.readers.internal.hdf5.Hdf5Layout;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Writes a frame as plain datasets, through a temporary file because HDF5 is not written in order.
 * jHDF cannot write an empty dataset, so those are left out.
 */
final class Hdf5Writer {
  /** The strings are padded to the longest and encoded in one buffer. */
  private static final long MOST_STRING_BYTES = 1L << 30;

  private static final int CHUNK_BYTES = 1 << 20;
  private static final int DEFLATE_LEVEL = 1;

  private final GraphFrame frame;
  private final Graph graph;
  private final List<Column> columns;
  private final WritableGroup file;
  private final Map<String, Integer> strings = new LinkedHashMap<>();

  private Hdf5Writer(StyledFrame view, WritableGroup file) {
    this.file = file;
    frame = view.frame();
    graph = frame.graph();
    columns = ColumnChoice.all(view);
  }

  static void write(StyledFrame view, OutputStream out) throws IOException {
    Path path = Files.createTempFile("rankgrove-", ".h5");
    try {
      try (WritableHdfFile file = HdfFile.write(path)) {
        new Hdf5Writer(view, file).fill();
      } catch (HdfException e) {
        throw new IOException(
            "cannot write " + path + ": " + requireNonNullElse(e.getCause(), e).getMessage(), e);
      }
      Files.copy(path, out);
      out.flush();
    } finally {
      Files.delete(path);
    }
  }

  private void fill() throws IOException {
    file.putAttribute(Hdf5Layout.FORMAT_ATTRIBUTE, Hdf5Layout.FORMAT);
    file.putAttribute(Hdf5Layout.VERSION_ATTRIBUTE, Hdf5Layout.VERSION);
    file.putDataset(Hdf5Layout.DESCRIPTION, new ObjectMapper().writeValueAsString(description()));
    put(Hdf5Layout.COLUMNS, columns.stream().map(Column::name).toArray(String[]::new));
    put(
        Hdf5Layout.UNITS,
        columns.stream().map(column -> column.info().unit()).toArray(String[]::new));
    nodes();
    put(Hdf5Layout.EDGES, edges());
    rows();
    strings();
  }

  private Hdf5Layout.Description description() {
    RunInfo run = frame.run();
    return new Hdf5Layout.Description(
        LocationIndex.of(frame).names(),
        columns.stream()
            .map(c -> new Hdf5Layout.ColumnDescription(c.info().metric(), c.info().quantity()))
            .toList(),
        run.parameters(),
        run.metadata(),
        run.warnings());
  }

  private void nodes() {
    put(Hdf5Layout.NODE_NAME, ids().map(id -> string(graph.node(id).name())).toArray());
    put(Hdf5Layout.NODE_LABEL, ids().map(id -> string(graph.node(id).label())).toArray());
    put(Hdf5Layout.NODE_PARENT, ids().map(graph::parent).toArray());
    put(Hdf5Layout.NODE_DEPTH, ids().map(id -> graph.node(id).depth()).toArray());
    put(Hdf5Layout.NODE_HASH, ids().mapToLong(id -> graph.node(id).hash()).toArray());
    put(
        Hdf5Layout.NODE_ROLLING_HASH,
        ids().mapToLong(id -> graph.node(id).rollingHash()).toArray());
    put(Hdf5Layout.NODE_ATTRIBUTES, texts(Node::attributes));
    put(Hdf5Layout.NODE_ANNOTATIONS, texts(Node::annotations));
  }

  private int[][] texts(Function<Node, Map<String, String>> ofNode) {
    List<int[]> entries = new ArrayList<>();
    ids()
        .forEach(
            id ->
                new TreeMap<>(ofNode.apply(graph.node(id)))
                    .forEach(
                        (key, text) -> entries.add(new int[] {id, string(key), string(text)})));
    return entries.toArray(int[][]::new);
  }

  /** None for a call tree. A call graph may have the form of a tree, but has no depths. */
  private int[][] edges() {
    boolean callGraph =
        !graph.isTree()
            || (ids().allMatch(id -> graph.node(id).depth() == 0)
                && graph.roots().length < graph.size());
    List<int[]> edges = new ArrayList<>();
    if (callGraph) {
      IntStream.of(graph.roots()).forEach(root -> edges.add(new int[] {Graph.NO_PARENT, root}));
      ids()
          .forEach(
              id ->
                  IntStream.of(graph.children(id))
                      .forEach(child -> edges.add(new int[] {id, child})));
    }
    return edges.toArray(int[][]::new);
  }

  private void rows() {
    Rows rows = frame.rows();
    int[] ranks = new int[rows.size()];
    int[] threads = new int[rows.size()];
    for (int at = 0; at < rows.locations().size(); at++) {
      Arrays.fill(ranks, rows.start(at), rows.end(at), rows.locations().get(at).rank());
      Arrays.fill(threads, rows.start(at), rows.end(at), rows.locations().get(at).thread());
    }
    put(Hdf5Layout.ROW_NODE, IntStream.range(0, rows.size()).map(rows::node).toArray());
    put(Hdf5Layout.ROW_RANK, ranks);
    put(Hdf5Layout.ROW_THREAD, threads);
    if (rows.size() > 0) {
      put(
          Hdf5Layout.VALUES,
          columns.stream()
              .map(column -> IntStream.range(0, rows.size()).mapToDouble(column::get).toArray())
              .toArray(double[][]::new));
    }
  }

  /** Compressed, because one long name pads all the others. */
  private void strings() {
    if (strings.isEmpty()) {
      return;
    }
    long width =
        1L + strings.keySet().stream().mapToInt(s -> s.getBytes(UTF_8).length).max().orElse(0);
    if (width * strings.size() > MOST_STRING_BYTES) {
      throw new BadInputException(
          Message.of(
              "%,d names of up to %,d bytes are too many for HDF5, which pads them all; narrow the frame with %s, or use %s",
              strings.size(),
              width - 1,
              Message.option("where"),
              Message.option("format", "json")));
    }
    int perChunk = (int) Math.max(1, Math.min(strings.size(), CHUNK_BYTES / width));
    file.putDataset(
        Hdf5Layout.STRINGS,
        strings.keySet().toArray(String[]::new),
        DatasetCreationOptions.builder().chunkDimensions(perChunk).deflate(DEFLATE_LEVEL).build());
  }

  /** A NUL would end the string. */
  private int string(String text) {
    return strings.computeIfAbsent(text.replace('\0', '\ufffd'), unused -> strings.size());
  }

  private IntStream ids() {
    return IntStream.range(0, graph.size());
  }

  private void put(String dataset, Object array) {
    if (Array.getLength(array) > 0) {
      file.putDataset(dataset, array);
    }
  }
}
