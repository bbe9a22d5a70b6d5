package io.rankgrove.model.internal.merge;

/**
 * How far the merger is behind. Users are told only what was measured, while silence is judged by
 * what is possible.
 *
 * @param measuredMs how long the oldest unmerged record had waited when it was last looked for
 * @param possibleMs how old an unmerged record can be by now
 */
public record Backlog(long measuredMs, long possibleMs) {
  public static final Backlog NONE = new Backlog(0, 0);
}
