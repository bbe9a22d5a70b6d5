package io.rankgrove.model.internal.tree;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One metric's numbers at some nodes. The arrays are shared and never changed, except by {@link
 * #absorbing} and {@link #tryAbsorb}.
 *
 * @param nodes ids, strictly ascending
 * @param fields a number per node for each field present; NaN means absent
 */
public record Cells(int[] nodes, Map<Field, double[]> fields) {
  public int size() {
    return nodes.length;
  }

  public double[] values() {
    return requireNonNull(fields.get(Field.VALUE));
  }

  /** Combines two sets of cells by the merge rules, into new number arrays. */
  public Cells plus(Cells other, Combine combine) {
    if (Arrays.equals(nodes, other.nodes)) {
      Cells sum = copy();
      sum.absorb(other, 0, null, combine);
      return sum;
    }
    IdUnion union = IdUnion.of(nodes, other.nodes);
    Cells sum = mapFields(union.ids(), numbers -> spread(numbers, union));
    sum.absorb(other, 0, union.placesOfSecond(), combine);
    return sum;
  }

  /** Like {@link #plus}, but in place if it can be. Only the maker of these arrays may call it. */
  public Cells absorbing(Cells other, Combine combine) {
    return tryAbsorb(other, 0, other.size(), combine) ? this : plus(other, combine);
  }

  /**
   * Adds the other's cells from one position up to another in place, unless one of them is at a
   * node that these lack. Only the maker of these arrays may call it.
   */
  public boolean tryAbsorb(Cells other, int from, int to, Combine combine) {
    if (Arrays.equals(nodes, 0, nodes.length, other.nodes, from, to)) {
      absorb(other, from, null, combine);
      return true;
    }
    int[] places = positionsOf(other.nodes, from, to);
    if (places != null) {
      absorb(other, from, places, combine);
    }
    return places != null;
  }

  /** Takes where the other's cells go from that position on, or null if the nodes are the same. */
  private void absorb(Cells other, int from, int @Nullable [] places, Combine combine) {
    for (Map.Entry<Field, double[]> added : other.fields.entrySet()) {
      double[] numbers = fields.get(added.getKey());
      if (numbers == null) {
        numbers = absent(size());
        fields.put(added.getKey(), numbers);
      }
      Combine rule = added.getKey().combine(combine);
      if (places == null) {
        combineInto(numbers, added.getValue(), from, rule);
      } else {
        combineAt(places, numbers, added.getValue(), from, rule);
      }
    }
  }

  /** Where some ascending ids stand among the nodes, or null if one of them is not there. */
  private int @Nullable [] positionsOf(int[] ids, int from, int to) {
    if (to - from > nodes.length) {
      return null;
    }
    int[] positions = new int[to - from];
    for (int i = 0, at = 0; i < positions.length; i++, at++) {
      int id = ids[from + i];
      if (at == nodes.length || nodes[at] > id) {
        return null;
      }
      // Ids differ by at least one, so this is the last place possible, and right if none is
      // missing.
      int last = (int) Math.min(nodes.length - 1L, (long) at + id - nodes[at]);
      at = nodes[last] == id ? last : Arrays.binarySearch(nodes, at, last, id);
      if (at < 0) {
        return null;
      }
      positions[i] = at;
    }
    return positions;
  }

  /** The cells of consecutive ranges of ids, in new number arrays. */
  public static Cells concatenate(List<Cells> parts, int[] nodes) {
    Map<Field, double[]> fields = new EnumMap<>(Field.class);
    int at = 0;
    for (Cells part : parts) {
      for (Map.Entry<Field, double[]> field : part.fields.entrySet()) {
        double[] all = fields.computeIfAbsent(field.getKey(), unused -> absent(nodes.length));
        System.arraycopy(field.getValue(), 0, all, at, part.size());
      }
      at += part.size();
    }
    return new Cells(nodes, fields);
  }

  /** The nodes of such parts, in their order. */
  public static int[] nodesOf(List<Cells> parts) {
    int[] nodes = new int[parts.stream().mapToInt(Cells::size).sum()];
    int at = 0;
    for (Cells part : parts) {
      System.arraycopy(part.nodes, 0, nodes, at, part.size());
      at += part.size();
    }
    return nodes;
  }

  /** The same cells in new number arrays. */
  public Cells copy() {
    return mapFields(nodes, double[]::clone);
  }

  /** The cells from one position up to another. */
  public Cells slice(int from, int to) {
    if (from == 0 && to == nodes.length) {
      return this;
    }
    return mapFields(
        Arrays.copyOfRange(nodes, from, to), numbers -> Arrays.copyOfRange(numbers, from, to));
  }

  /** These cells without the fields that fail the test. */
  public Cells keeping(Predicate<Field> wanted) {
    Map<Field, double[]> kept = new EnumMap<>(Field.class);
    for (Field field : Field.ALL) {
      double[] numbers = fields.get(field);
      if (numbers != null && wanted.test(field)) {
        kept.put(field, numbers);
      }
    }
    return new Cells(nodes, kept);
  }

  /** The cells at these ascending positions. */
  public Cells select(int[] positions) {
    int[] selected = new int[positions.length];
    for (int i = 0; i < positions.length; i++) {
      selected[i] = nodes[positions[i]];
    }
    return mapFields(selected, numbers -> gather(numbers, positions));
  }

  public static double[] gather(double[] numbers, int[] positions) {
    double[] gathered = new double[positions.length];
    for (int i = 0; i < positions.length; i++) {
      gathered[i] = numbers[positions[i]];
    }
    return gathered;
  }

  public static double[] absent(int size) {
    double[] numbers = new double[size];
    Arrays.fill(numbers, Double.NaN);
    return numbers;
  }

  public Cells mapFields(int[] newNodes, UnaryOperator<double[]> change) {
    Map<Field, double[]> changed = new EnumMap<>(fields);
    changed.replaceAll((field, numbers) -> change.apply(numbers));
    return new Cells(newNodes, changed);
  }

  private static double[] spread(double[] ofFirst, IdUnion union) {
    double[] all = absent(union.ids().length);
    int[] places = union.placesOfFirst();
    for (int i = 0; i < places.length; i++) {
      all[places[i]] = ofFirst[i];
    }
    return all;
  }

  private static void combineAt(
      int[] places, double[] numbers, double[] added, int from, Combine combine) {
    for (int i = 0; i < places.length; i++) {
      numbers[places[i]] = combine.apply(numbers[places[i]], added[from + i]);
    }
  }

  /** A loop per rule, each with a single test for absence, because this is the merge's hot path. */
  private static void combineInto(double[] numbers, double[] added, int from, Combine combine) {
    switch (combine) {
      case SUM -> {
        for (int i = 0; i < numbers.length; i++) {
          double sum = numbers[i] + added[from + i];
          numbers[i] = Double.isNaN(sum) ? combine.apply(numbers[i], added[from + i]) : sum;
        }
      }
      case MIN -> {
        for (int i = 0; i < numbers.length; i++) {
          double least = Math.min(numbers[i], added[from + i]);
          numbers[i] = Double.isNaN(least) ? combine.apply(numbers[i], added[from + i]) : least;
        }
      }
      case MAX -> {
        for (int i = 0; i < numbers.length; i++) {
          double most = Math.max(numbers[i], added[from + i]);
          numbers[i] = Double.isNaN(most) ? combine.apply(numbers[i], added[from + i]) : most;
        }
      }
    }
  }
}
