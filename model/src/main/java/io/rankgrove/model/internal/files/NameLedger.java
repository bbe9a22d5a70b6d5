package io.rankgrove.model.internal.files;

import java.util.Comparator;

/**
 * What was read under one name of a file. It does not depend on the order of arrival.
 *
 * @param previous the latest reading that found another content than {@code latest}
 */
public record NameLedger(Found latest, Found previous) {
  static final NameLedger EMPTY = new NameLedger(Found.NOTHING, Found.NOTHING);

  /** A content, by its source, and the last time that it was found. */
  public record Found(String source, long readNs) {
    static final Found NOTHING = new Found("", -1);

    private static final Comparator<Found> ORDER =
        Comparator.comparingLong(Found::readNs).thenComparing(Found::source);

    private Found orLater(Found other) {
      return ORDER.compare(this, other) >= 0 ? this : other;
    }
  }

  NameLedger with(Found found) {
    Found later = latest.orLater(found);
    if (found.source.equals(latest.source)) {
      return new NameLedger(later, previous);
    }
    return later.equals(found)
        ? new NameLedger(found, latest)
        : new NameLedger(latest, previous.orLater(found));
  }
}
