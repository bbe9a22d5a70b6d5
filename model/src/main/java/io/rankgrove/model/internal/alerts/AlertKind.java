package io.rankgrove.model.internal.alerts;

import java.util.Arrays;
import java.util.Locale;

/** What an alert is about. */
public enum AlertKind {
  /** Ranks work longer than the others. */
  STRAGGLER,
  /** The other ranks stay in one call, and wait for ranks that do not. */
  HELD_UP,
  /** Every rank waits, and none progresses. */
  HUNG,
  /** A rank has said that it died. */
  FAILED,
  /** Ranks have stopped sending, without an ending. */
  SILENT;

  /** The kind as users read it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static AlertKind ofWord(String word) {
    return Arrays.stream(values())
        .filter(kind -> kind.word().equals(word))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no kind of alert is named " + word));
  }
}
