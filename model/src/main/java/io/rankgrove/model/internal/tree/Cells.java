package io.rankgrove.model.internal.tree;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * One metric's numbers at some nodes. The arrays are shared and never changed, except by {@link
 * #absorbing}.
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
    Cells sum = spreadOver(Arrays.equals(nodes, other.nodes) ? nodes : union(nodes, other.nodes));
    sum.absorb(other, combine);
    return sum;
  }

  /** Like {@link #plus}, but in place if it can be. Only the maker of these arrays may call it. */
  public Cells absorbing(Cells other, Combine combine) {
    int[] both = Arrays.equals(nodes, other.nodes) ? nodes : union(nodes, other.nodes);
    Cells sum = both.length == nodes.length ? this : spreadOver(both);
    sum.absorb(other, combine);
    return sum;
  }

  /** Adds cells at some or all of these nodes in place. */
  private void absorb(Cells other, Combine combine) {
    int[] places = other.size() == size() ? null : positionsOf(other.nodes);
    other.fields.forEach(
        (field, added) -> {
          Combine rule = field.combine(combine);
          if (places == null && !fields.containsKey(field)) {
            fields.put(field, added.clone());
          } else if (places == null) {
            combineInto(requireNonNull(fields.get(field)), added, rule);
          } else {
            double[] numbers = fields.computeIfAbsent(field, unused -> absent(size()));
            for (int i = 0; i < places.length; i++) {
              numbers[places[i]] = rule.apply(numbers[places[i]], added[i]);
            }
          }
        });
  }

  private int[] positionsOf(int[] subset) {
    int[] positions = new int[subset.length];
    for (int from = 0, at = 0; from < subset.length; at++) {
      if (nodes[at] == subset[from]) {
        positions[from++] = at;
      }
    }
    return positions;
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
    Map<Field, double[]> kept = new EnumMap<>(fields);
    kept.keySet().removeIf(wanted.negate());
    return new Cells(nodes, kept);
  }

  /** The cells at these ascending positions. */
  public Cells select(int[] positions) {
    int[] selected = Arrays.stream(positions).map(position -> nodes[position]).toArray();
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

  /** A copy over a superset of the nodes, absent at the others. */
  private Cells spreadOver(int[] superset) {
    if (superset.length == nodes.length) {
      return mapFields(nodes, double[]::clone);
    }
    Cells spread = new Cells(superset, new EnumMap<>(Field.class));
    int[] places = spread.positionsOf(nodes);
    fields.forEach(
        (field, numbers) -> {
          double[] all = absent(superset.length);
          for (int i = 0; i < places.length; i++) {
            all[places[i]] = numbers[i];
          }
          spread.fields.put(field, all);
        });
    return spread;
  }

  /** The ids in either ascending array, ascending. */
  public static int[] union(int[] a, int[] b) {
    int[] both = new int[a.length + b.length];
    int size = 0;
    for (int i = 0, j = 0; i < a.length || j < b.length; ) {
      int next = j == b.length || (i < a.length && a[i] <= b[j]) ? a[i] : b[j];
      both[size++] = next;
      i += i < a.length && a[i] == next ? 1 : 0;
      j += j < b.length && b[j] == next ? 1 : 0;
    }
    return Arrays.copyOf(both, size);
  }

  /** A loop per rule, each with a single test for absence, because this is the merge's hot path. */
  private static void combineInto(double[] numbers, double[] added, Combine combine) {
    switch (combine) {
      case SUM -> {
        for (int i = 0; i < numbers.length; i++) {
          double sum = numbers[i] + added[i];
          numbers[i] = Double.isNaN(sum) ? combine.apply(numbers[i], added[i]) : sum;
        }
      }
      case MIN -> {
        for (int i = 0; i < numbers.length; i++) {
          double least = Math.min(numbers[i], added[i]);
          numbers[i] = Double.isNaN(least) ? combine.apply(numbers[i], added[i]) : least;
        }
      }
      case MAX -> {
        for (int i = 0; i < numbers.length; i++) {
          double most = Math.max(numbers[i], added[i]);
          numbers[i] = Double.isNaN(most) ? combine.apply(numbers[i], added[i]) : most;
        }
      }
    }
  }
}
