package io.rankgrove.views.format;

import java.util.HexFormat;

/**
 * The colours of Hatchet's graphs: ColorBrewer's nine reds, blended into 256 as matplotlib does.
 */
final class RedScale {
  private static final int[] STOPS = {
    0xfff5f0, 0xfee0d2, 0xfcbba1, 0xfc9272, 0xfb6a4a, 0xef3b2c, 0xcb181d, 0xa50f15, 0x67000d
  };
  private static final int SHADES = 256;

  private RedScale() {}

  /** The {@code #rrggbb} of a share, from 0 for the lightest to 1. */
  static String hex(double share) {
    int shade = Math.max(0, Math.min(SHADES - 1, (int) (share * SHADES)));
    double place = shade * (STOPS.length - 1.0) / (SHADES - 1);
    int stop = Math.min((int) place, STOPS.length - 2);
    int color = 0;
    for (int shift = 0; shift <= 2 * Byte.SIZE; shift += Byte.SIZE) {
      int from = (STOPS[stop] >> shift) & 0xff;
      int to = (STOPS[stop + 1] >> shift) & 0xff;
      color |= (int) Math.round(from + (to - from) * (place - stop)) << shift;
    }
    return "#" + HexFormat.of().toHexDigits(color, 6);
  }
}
