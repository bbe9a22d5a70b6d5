package io.rankgrove.views.format;

import io.rankgrove.views.text.ColorScale;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * How to present a frame. Only {@code metrics} concerns every format.
 *
 * @param metrics the columns to write; none leaves the choice to the format
 * @param depth the number of levels to draw
 * @param threshold the share of the largest value below which a node is not drawn
 * @param precision the decimals; if empty, a tree may give each number a unit of its own
 */
public record Style(
    List<String> metrics,
    Labels labels,
    Coloring coloring,
    int depth,
    double threshold,
    OptionalInt precision,
    boolean header,
    boolean heaviestFirst,
    boolean wholeNumbers) {
  private static final int DEFAULT_DECIMALS = 3;

  int decimals() {
    return precision.orElse(DEFAULT_DECIMALS);
  }

  /** The columns that stand for a node, after it and before it. */
  public record Labels(
      String name, Optional<String> context, Optional<String> annotation, boolean shortened) {}

  /**
   * How values become colours.
   *
   * @param terminal whether a tree is coloured with a terminal's escape codes
   * @param low the value at the scale's start; the least one if empty
   * @param high the value at the scale's end; the greatest one if empty
   */
  public record Coloring(
      boolean terminal,
      Optional<ColorScale> scale,
      boolean inverted,
      OptionalDouble low,
      OptionalDouble high) {}
}
