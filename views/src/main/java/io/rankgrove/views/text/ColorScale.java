package io.rankgrove.views.text;

import java.util.HexFormat;

/** Six colours from low to high, as indexes into a terminal's 6 x 6 x 6 colour cube. */
public enum ColorScale {
  /** Green to red. */
  HEAT(28, 70, 142, 214, 202, 160),
  /** Purple to yellow, which readers with colour blindness can tell apart. */
  VIRIDIS(97, 61, 31, 36, 77, 184),
  REDS(217, 210, 203, 160, 124, 88),
  BLUES(153, 117, 75, 33, 26, 19),
  /** Blue to red around zero, for differences. */
  DIVERGING(26, 69, 110, 181, 203, 160);

  public static final int STEPS = 6;

  private static final int CUBE_START = 16;
  private static final int CUBE_SIDE = 6;

  @SuppressWarnings("ImmutableEnumChecker") // Never written or handed out.
  private final int[] codes;

  ColorScale(int... codes) {
    this.codes = codes;
  }

  public String escapeCode(int step) {
    return "\u001b[38;5;" + codes[step] + "m";
  }

  /** The terminal's code for a share of the scale, from 0 to 1. */
  public String escapeCodeAt(double share) {
    return escapeCode(Math.min(STEPS - 1, (int) (share * STEPS)));
  }

  /** The same colour as {@code #rrggbb}. */
  public String hex(int step) {
    int cell = codes[step] - CUBE_START;
    int red = intensity(cell / CUBE_SIDE / CUBE_SIDE);
    int green = intensity(cell / CUBE_SIDE % CUBE_SIDE);
    return "#"
        + HexFormat.of().toHexDigits(red << 16 | green << 8 | intensity(cell % CUBE_SIDE), 6);
  }

  private static int intensity(int level) {
    return level == 0 ? 0 : 55 + 40 * level;
  }
}
