package io.rankgrove.model.internal.split;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import java.util.List;
import java.util.stream.Stream;

/** Estimates, from above, the bytes that the pieces of a fragment take in Avro. */
public final class FragmentSizes {
  static final int EDGE = 10;

  /** Parent, depth, two hashes, and the lengths of the label and of two maps. */
  private static final int NODE_KEY = 36;

  /** The two lengths of a map entry. */
  private static final int ENTRY = 6;

  /** The fixed fields of a fragment, or of a column. */
  private static final int FIXED = 96;

  private FragmentSizes() {}

  public static long of(Fragment fragment) {
    Shape shape = fragment.shape();
    long bytes = header(fragment, fragment.columns()) + notes(fragment);
    for (int position = 0; position < shape.size(); position++) {
      bytes += node(shape, position);
    }
    return bytes + shape.size() * row(fragment.columns()) + (long) shape.edges().size() * EDGE;
  }

  /** What every part with these columns repeats. */
  static long header(Fragment fragment, List<MetricColumn> columns) {
    long bytes = FIXED + text(fragment.job() + fragment.source() + fragment.host());
    for (MetricColumn column : columns) {
      bytes += FIXED + text(column.metric().name() + column.metric().unit());
    }
    return bytes;
  }

  static long notes(Fragment fragment) {
    return Stream.of(fragment.parameters(), fragment.metadata())
        .flatMap(notes -> notes.entrySet().stream())
        .mapToLong(note -> ENTRY + text(note.getKey() + note.getValue()))
        .sum();
  }

  /** A node without its numbers. */
  static long node(Shape shape, int position) {
    Node node = shape.node(position);
    long entries = (long) node.attributes().size() + node.annotations().size();
    return NODE_KEY + shape.textBytes(position) + ENTRY * entries;
  }

  /** One node's numbers. An absent number takes as much as any other. */
  static long row(List<MetricColumn> columns) {
    return Double.BYTES * columns.stream().mapToLong(column -> column.fields().size()).sum();
  }

  private static long text(String text) {
    return text.getBytes(UTF_8).length;
  }
}
