package io.rankgrove.model.time;

import io.rankgrove.model.Internal;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.RejectReason;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Time ranges of one category on one thread or device stream, in any order. A range includes its
 * start and excludes its end. Immutable, and well-formed once built.
 */
public final class Track {
  private final String category;
  private final String stream;
  final long[] starts;
  final long[] ends;
  private final double[] weights;
  private final List<String> names;
  private final int[] nameIndexes;

  /** Takes over arrays as {@code Ranges.avsc} describes them, and checks them. */
  @Internal
  public Track(
      String category,
      String stream,
      long[] starts,
      long[] ends,
      double[] weights,
      List<String> names,
      int[] nameIndexes) {
    this.category = category;
    this.stream = stream;
    this.starts = starts;
    this.ends = ends;
    this.weights = weights;
    this.names = names.isEmpty() ? List.of(category) : List.copyOf(names);
    this.nameIndexes = nameIndexes;
    check();
  }

  /** Starts a track of the sending thread itself. */
  public static Builder builder(String category) {
    return builder(category, "");
  }

  /** Starts a track of a device stream, such as {@code device 0 stream 7}. */
  public static Builder builder(String category, String stream) {
    return new Builder(category, stream);
  }

  public String category() {
    return category;
  }

  /** The device stream, or the empty string for the sending thread. */
  public String stream() {
    return stream;
  }

  public int size() {
    return starts.length;
  }

  public long startNs(int range) {
    return starts[range];
  }

  public long endNs(int range) {
    return ends[range];
  }

  /** Whether weights were given. Otherwise each is 1. */
  @Internal
  public boolean isWeighted() {
    return weights.length > 0;
  }

  public double weight(int range) {
    return isWeighted() ? weights[range] : 1;
  }

  /** The names that occur; never none, since ranges without one are named like their category. */
  @Internal
  public List<String> names() {
    return names;
  }

  /** The position of a range's name in {@link #names}. */
  @Internal
  public int nameIndex(int range) {
    return nameIndexes.length == 0 ? 0 : nameIndexes[range];
  }

  public String name(int range) {
    return names.get(nameIndex(range));
  }

  /** From the first start to the last end. */
  public Window extent() {
    return size() == 0
        ? Window.NONE
        : new Window(
            Arrays.stream(starts).min().orElseThrow(), Arrays.stream(ends).max().orElseThrow());
  }

  /** The ranges whose names pass a test, which is run once for each name. */
  @Internal
  public Track keeping(Predicate<String> name) {
    BitSet kept = new BitSet();
    for (int i = 0; i < names.size(); i++) {
      kept.set(i, name.test(names.get(i)));
    }
    if (kept.cardinality() == names.size()) {
      return this;
    }
    Builder part = builder(category, stream);
    for (int i = 0; i < size() && !kept.isEmpty(); i++) {
      if (kept.get(nameIndex(i))) {
        part.add(starts[i], ends[i], name(i), weight(i));
      }
    }
    return part.build();
  }

  double heaviest() {
    return Arrays.stream(weights).max().orElse(1);
  }

  private void check() {
    checkCount("ends", ends.length, true);
    checkCount("weights", weights.length, isWeighted());
    checkCount("name indexes", nameIndexes.length, nameIndexes.length > 0 || names.size() > 1);
    for (int i = 0; i < size(); i++) {
      if (!Window.isValid(starts[i], ends[i])) {
        throw bad(i, Window.fault(starts[i], ends[i]));
      }
      if (!(weight(i) >= 0 && Double.isFinite(weight(i)))) {
        throw bad(i, "has the weight " + weight(i) + "; give a finite one that is not negative");
      }
      if (nameIndex(i) < 0 || nameIndex(i) >= names.size()) {
        throw bad(i, "has the name index " + nameIndex(i) + " among " + names.size() + " names");
      }
    }
  }

  private void checkCount(String what, int count, boolean isNeeded) {
    if (isNeeded && count != size()) {
      throw RejectReason.BAD_RANGE.because(
          "%s has %,d starts but %,d %s; give one for each range", place(), size(), count, what);
    }
  }

  private InvalidFragmentException bad(int range, String fault) {
    return RejectReason.BAD_RANGE.because("range %d of %s %s", range, place(), fault);
  }

  private String place() {
    return "category '" + category + (stream.isEmpty() ? "'" : "' on '" + stream + "'");
  }

  /** Collects ranges in 20 bytes each, or 28 with weights. Not thread-safe. */
  public static final class Builder {
    private final String category;
    private final String stream;
    private final Map<String, Integer> names = new LinkedHashMap<>();
    private long[] starts = new long[8];
    private long[] ends = new long[8];
    private int[] nameIndexes = new int[8];
    private double[] weights = {};
    private int size;

    private Builder(String category, String stream) {
      this.category = category;
      this.stream = stream;
    }

    public Builder add(long startNs, long endNs) {
      return add(startNs, endNs, category);
    }

    public Builder add(long startNs, long endNs, String name) {
      return add(startNs, endNs, name, 1);
    }

    public Builder add(long startNs, long endNs, String name, double weight) {
      if (size == starts.length) {
        int capacity = size + size / 2;
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
        nameIndexes = Arrays.copyOf(nameIndexes, capacity);
      }
      if (weight != 1 || weights.length > 0) {
        growWeights();
        weights[size] = weight;
      }
      starts[size] = startNs;
      ends[size] = endNs;
      nameIndexes[size++] = names.computeIfAbsent(name, unused -> names.size());
      return this;
    }

    public int size() {
      return size;
    }

    /**
     * Checks the ranges.
     *
     * @throws InvalidFragmentException naming the first that is wrong
     */
    public Track build() {
      return new Track(
          category,
          stream,
          Arrays.copyOf(starts, size),
          Arrays.copyOf(ends, size),
          Arrays.copyOf(weights, weights.length > 0 ? size : 0),
          List.copyOf(names.keySet()),
          Arrays.copyOf(nameIndexes, names.size() > 1 ? size : 0));
    }

    private void growWeights() {
      int known = weights.length;
      if (known < starts.length) {
        weights = Arrays.copyOf(weights, starts.length);
        Arrays.fill(weights, known, weights.length, 1);
      }
    }
  }
}
