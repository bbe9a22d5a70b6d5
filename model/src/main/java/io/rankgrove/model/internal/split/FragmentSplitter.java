package io.rankgrove.model.internal.split;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Splits a fragment into self-contained parts. Each part repeats the ancestors of its nodes without
 * values, and each value travels in one part. The same fragment always splits the same way, so
 * sending it again is safe.
 */
public final class FragmentSplitter {
  /** Paths that nearly fill a part would otherwise be repeated for every few nodes. */
  private static final int MAX_GROWTH = 16;

  private final Fragment whole;
  private final Shape shape;
  private final long targetBytes;
  private final long maxBytes;
  private final List<FragmentPart> parts = new ArrayList<>();

  /** For each node, its size with its ancestors and without numbers, and their count. */
  private final long[] pathBytes;

  private final int[] pathLengths;

  private FragmentSplitter(Fragment whole, int targetBytes, int maxBytes) {
    this.whole = whole;
    this.targetBytes = targetBytes;
    this.maxBytes = maxBytes;
    shape = whole.shape();
    pathBytes = new long[shape.size()];
    pathLengths = new int[shape.size()];
    for (int node = 0; node < shape.size(); node++) {
      int parent = shape.parent(node);
      pathBytes[node] = FragmentSizes.node(shape, node) + (parent < 0 ? 0 : pathBytes[parent]);
      pathLengths[node] = 1 + (parent < 0 ? 0 : pathLengths[parent]);
    }
  }

  /**
   * The fragment itself if it is small enough, or else its parts.
   *
   * @param targetBytes the encoded size to aim for. A part is larger only where its ancestors would
   *     otherwise be most of it.
   * @param maxBytes the encoded size that no part exceeds
   * @throws InvalidFragmentException if a single call path does not fit
   */
  public static List<Fragment> split(Fragment whole, int targetBytes, int maxBytes) {
    long bytes = FragmentSizes.of(whole);
    boolean splittable = whole.partCount() == 1 && whole.shape().size() > 0;
    if (bytes <= (splittable ? Math.min(targetBytes, maxBytes) : maxBytes)) {
      return List.of(whole);
    }
    if (!splittable) {
      throw RejectReason.LIMIT_EXCEEDED.because(
          "part %d of %d takes about %,d bytes, past the limit of %,d for one record, and cannot be"
              + " split further; send smaller parts",
          whole.part(), whole.partCount(), bytes, maxBytes);
    }
    return new FragmentSplitter(whole, Math.min(targetBytes, maxBytes), maxBytes).split();
  }

  private List<Fragment> split() {
    int[] preOrder = preOrder();
    columnGroups().forEach(columns -> splitNodes(preOrder, columns));
    splitEdges();
    return IntStream.range(0, parts.size())
        .mapToObj(i -> parts.get(i).build(i, parts.size()))
        .toList();
  }

  /** All columns together, unless their numbers would make the longest path too large. */
  private List<List<MetricColumn>> columnGroups() {
    long budgetBytes = maxBytes / 2 - Arrays.stream(pathBytes).max().orElseThrow();
    int longest = Arrays.stream(pathLengths).max().orElseThrow();
    List<List<MetricColumn>> groups = new ArrayList<>();
    List<MetricColumn> group = new ArrayList<>();
    groups.add(group);
    long bytes = 0;
    for (MetricColumn column : whole.columns()) {
      List<MetricColumn> alone = List.of(column);
      long more = FragmentSizes.header(whole, alone) + longest * FragmentSizes.row(alone);
      if (bytes + more > budgetBytes && !group.isEmpty()) {
        group = new ArrayList<>();
        groups.add(group);
        bytes = 0;
      }
      group.add(column);
      bytes += more;
    }
    return groups;
  }

  /** A run of nodes in pre-order needs no ancestors but those of its first node. */
  private void splitNodes(int[] preOrder, List<MetricColumn> columns) {
    long row = FragmentSizes.row(columns);
    long header = FragmentSizes.header(whole, columns);
    long ownTotal = header;
    for (int node : preOrder) {
      ownTotal += ownBytes(node) + row;
    }
    long total = 0;
    for (int next = 0; next < preOrder.length; ) {
      int first = preOrder[next];
      long notes = parts.isEmpty() ? FragmentSizes.notes(whole) : 0;
      long path = header + pathBytes[first] + pathLengths[first] * row;
      checkFits(notes + path, first);
      long budgetBytes = Math.min(maxBytes, Math.max(targetBytes, 2 * path)) - notes;
      FragmentPart part = startPart(columns);
      long bytes = path - ownBytes(first) - row;
      do {
        bytes += ownBytes(preOrder[next]) + row;
        part.addWithValues(preOrder[next++]);
      } while (next < preOrder.length && bytes + ownBytes(preOrder[next]) + row <= budgetBytes);
      total += bytes;
      if (total > MAX_GROWTH * ownTotal) {
        throw tooLarge(path, first, "too close to");
      }
    }
  }

  private void splitEdges() {
    List<Edge> edges = shape.edges();
    for (int next = 0; next < edges.size(); ) {
      FragmentPart part = startPart(List.of());
      long bytes = FragmentSizes.header(whole, List.of());
      checkFits(bytes + edgeBytes(edges.get(next), part), edges.get(next).callee());
      do {
        bytes += edgeBytes(edges.get(next), part);
        part.add(edges.get(next++));
      } while (next < edges.size() && bytes + edgeBytes(edges.get(next), part) <= targetBytes);
    }
  }

  private FragmentPart startPart(List<MetricColumn> columns) {
    FragmentPart part = new FragmentPart(whole, columns);
    parts.add(part);
    return part;
  }

  private long edgeBytes(Edge edge, FragmentPart part) {
    return FragmentSizes.EDGE
        + IntStream.of(edge.caller(), edge.callee())
            .filter(node -> node >= 0 && !part.contains(node))
            .mapToLong(this::ownBytes)
            .sum();
  }

  private long ownBytes(int node) {
    return pathBytes[node] - (shape.parent(node) < 0 ? 0 : pathBytes[shape.parent(node)]);
  }

  private void checkFits(long bytes, int node) {
    if (bytes > maxBytes) {
      throw tooLarge(bytes, node, "past");
    }
  }

  private InvalidFragmentException tooLarge(long bytes, int node, String relation) {
    return RejectReason.LIMIT_EXCEEDED.because(
        "a call path of rank %d, thread %d with %,d levels takes about %,d bytes, %s the limit of"
            + " %,d for one record; shorten its labels or make it less deep",
        whole.rank(), whole.thread(), pathLengths[node], bytes, relation, maxBytes);
  }

  private int[] preOrder() {
    int[] sizes = new int[shape.size()];
    for (int node = sizes.length - 1; node >= 0; node--) {
      sizes[node]++;
      if (shape.parent(node) >= 0) {
        sizes[shape.parent(node)] += sizes[node];
      }
    }
    int[] order = new int[sizes.length];
    int[] nextChildAt = new int[sizes.length];
    int nextRootAt = 0;
    for (int node = 0; node < sizes.length; node++) {
      int parent = shape.parent(node);
      int at = parent < 0 ? nextRootAt : nextChildAt[parent];
      order[at] = node;
      nextChildAt[node] = at + 1;
      if (parent < 0) {
        nextRootAt += sizes[node];
      } else {
        nextChildAt[parent] += sizes[node];
      }
    }
    return order;
  }
}
