package io.rankgrove.readers.internal.timemory;

import java.util.Arrays;

/**
 * One entry as it was written. Headers do not say how a component's values are laid out, and old
 * ones do not say how they convert; an entry shows both.
 *
 * @param shown its {@code repr_data}
 * @param display its {@code repr_display}, if that is text
 */
record RawEntry(
    ValueForm rawForm,
    double[] raw,
    ValueForm shownForm,
    double[] shown,
    boolean hasAccum,
    double laps,
    String display) {

  static final RawEntry NONE =
      new RawEntry(ValueForm.SCALAR, new double[0], ValueForm.SCALAR, new double[0], true, 0, "");

  /** Whether all its shown values are non-zero, so that every unit conversion can be derived. */
  boolean isComplete() {
    return shown.length > 0 && conversionsSeen() == shown.length;
  }

  boolean tellsMoreThan(RawEntry other) {
    return raw.length != other.raw.length
        ? raw.length > other.raw.length
        : conversionsSeen() > other.conversionsSeen();
  }

  double rawItem(int item) {
    return item < raw.length ? raw[item] : Double.NaN;
  }

  double shownItem(int item) {
    return item < shown.length ? shown[item] : Double.NaN;
  }

  private long conversionsSeen() {
    return Arrays.stream(shown).filter(number -> Math.abs(number) > 0).count();
  }
}
