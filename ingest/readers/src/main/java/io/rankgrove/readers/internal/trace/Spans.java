package io.rankgrove.readers.internal.trace;

import io.rankgrove.model.time.Track;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * One lane's ranges in the file's order, in 20 bytes each, or 24 if asynchronous. They lie in
 * blocks, so that neither growing nor handing them over needs memory for a second copy.
 */
final class Spans {
  private static final int BLOCK_BITS = 15;
  private static final int BLOCK_SIZE = 1 << BLOCK_BITS;

  private final List<Block> blocks = new ArrayList<>();
  private int size;

  private static final class Block {
    long[] starts = {};
    long[] ends = {};
    RangeKind[] kinds = {};

    /** Empty while all are 0. */
    int[] operations = {};

    void resize(int capacity) {
      starts = Arrays.copyOf(starts, capacity);
      ends = Arrays.copyOf(ends, capacity);
      kinds = Arrays.copyOf(kinds, capacity);
    }
  }

  /** Returns the range's position. Only ranges of one operation nest. */
  int add(int operation, long startNs, long endNs, RangeKind kind) {
    int offset = size % BLOCK_SIZE;
    if (offset == 0) {
      blocks.add(new Block());
    }
    Block block = blockOf(size);
    if (offset == block.starts.length) {
      block.resize(size < BLOCK_SIZE ? Math.max(4, 2 * size) : BLOCK_SIZE);
    }
    set(size, operation, startNs, endNs, kind);
    return size++;
  }

  /** Returns how many it removed. No range can be added afterwards. */
  int removeIf(IntPredicate isUnwanted) {
    int kept = 0;
    for (int span = 0; span < size; span++) {
      if (!isUnwanted.test(span)) {
        set(kept++, operation(span), startNs(span), endNs(span), kind(span));
      }
    }
    int removed = size - kept;
    size = kept;
    return removed;
  }

  int size() {
    return size;
  }

  int operation(int span) {
    int[] operations = blockOf(span).operations;
    return span % BLOCK_SIZE < operations.length ? operations[span % BLOCK_SIZE] : 0;
  }

  long startNs(int span) {
    return blockOf(span).starts[span % BLOCK_SIZE];
  }

  long endNs(int span) {
    return blockOf(span).ends[span % BLOCK_SIZE];
  }

  RangeKind kind(int span) {
    return blockOf(span).kinds[span % BLOCK_SIZE];
  }

  void setEnd(int span, long endNs) {
    blockOf(span).ends[span % BLOCK_SIZE] = endNs;
  }

  /** The positions by operation and start; then the longer, a possible caller, the file's first. */
  int[] outermostFirst() {
    int[] order = IntStream.range(0, size).toArray();
    int[] merged = new int[size];
    for (int width = 1; width < size; width *= 2) {
      for (int from = 0; from < size; from += 2 * width) {
        merge(order, merged, from, Math.min(from + width, size), Math.min(from + 2 * width, size));
      }
      int[] spare = order;
      order = merged;
      merged = spare;
    }
    return order;
  }

  /** Frees each block as it goes, so it can be called only once. */
  List<Track> toTracks(String stream, long originNs) {
    List<Track> tracks = new ArrayList<>();
    for (int from = 0; from < size; from += BLOCK_SIZE) {
      Map<String, Track.Builder> byCategory = new TreeMap<>();
      for (int span = from; span < Math.min(from + BLOCK_SIZE, size); span++) {
        byCategory
            .computeIfAbsent(kind(span).category(), category -> Track.builder(category, stream))
            .add(originNs + startNs(span), originNs + endNs(span), kind(span).name());
      }
      byCategory.values().forEach(track -> tracks.add(track.build()));
      blockOf(from).resize(0);
    }
    return tracks;
  }

  /** The JDK sorts only boxed numbers by a comparator, which would double the memory. */
  private void merge(int[] order, int[] merged, int from, int middle, int to) {
    int left = from;
    int right = middle;
    for (int at = from; at < to; at++) {
      boolean takesRight = left == middle || (right < to && precedes(order[right], order[left]));
      merged[at] = takesRight ? order[right++] : order[left++];
    }
  }

  private boolean precedes(int a, int b) {
    if (operation(a) != operation(b)) {
      return operation(a) < operation(b);
    }
    if (startNs(a) != startNs(b)) {
      return startNs(a) < startNs(b);
    }
    return endNs(a) == endNs(b) ? kind(a).canCall() && !kind(b).canCall() : endNs(a) > endNs(b);
  }

  private void set(int span, int operation, long startNs, long endNs, RangeKind kind) {
    Block block = blockOf(span);
    int offset = span % BLOCK_SIZE;
    block.starts[offset] = startNs;
    block.ends[offset] = endNs;
    block.kinds[offset] = kind;
    if (operation != operation(span)) {
      if (offset >= block.operations.length) {
        block.operations = Arrays.copyOf(block.operations, block.starts.length);
      }
      block.operations[offset] = operation;
    }
  }

  private Block blockOf(int span) {
    return blocks.get(span >> BLOCK_BITS);
  }
}
