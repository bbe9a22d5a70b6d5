package io.rankgrove.readers.internal.timemory;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A record's {@code entry} and {@code stats}, packed because a rank's are all held at once. */
record PackedEntry(double laps, double count, double[] numbers) {
  /** The numbers that there is one of for each item of a pair or list. */
  enum Slot {
    ACCUM,
    VALUE,
    SUM,
    SQR,
    MIN,
    MAX
  }

  static final PackedEntry NONE = new PackedEntry(0, 0, new double[0]);

  private static final List<Slot> SLOTS = List.of(Slot.values());

  static PackedEntry of(double laps, double count, Function<Slot, NumberList> slots) {
    int width = slots.apply(Slot.ACCUM).size();
    double[] numbers = new double[width * SLOTS.size()];
    for (Slot slot : SLOTS) {
      NumberList items = slots.apply(slot);
      for (int item = 0; item < width; item++) {
        numbers[item * SLOTS.size() + slot.ordinal()] = items.get(item);
      }
    }
    return new PackedEntry(laps, count, numbers);
  }

  int width() {
    return numbers.length / SLOTS.size();
  }

  /** NaN for an item that this record lacks. */
  double get(Slot slot, int item) {
    return item < width() ? numbers[item * SLOTS.size() + slot.ordinal()] : Double.NaN;
  }

  /** Whether it is a placeholder without measurements, as roots and bookmarks are. */
  boolean isEmpty() {
    if (laps != 0 || count != 0) {
      return false;
    }
    return IntStream.range(0, width()).noneMatch(item -> Math.abs(get(Slot.ACCUM, item)) > 0);
  }
}
