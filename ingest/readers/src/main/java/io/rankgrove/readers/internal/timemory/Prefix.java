package io.rankgrove.readers.internal.timemory;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A flat record's prefix: tags such as {@code |3|1}, {@code ">>> "}, an indent and the label. */
public final class Prefix {
  static final int[] NO_TAGS = {};

  /** Stands for a tag such as {@code |0:3}, which names a group of ranks. */
  static final int RANGE = -1;

  private static final String ARROW = ">>> ";
  private static final String BRANCH = "|_";
  private static final Pattern TAGS =
      Pattern.compile("(?:\\|(\\d{1,9})(:\\d{1,9})?)?(?:\\|(\\d{1,9}))?");

  private Prefix() {}

  public static String of(String tags, int depth, String label) {
    return tags + ARROW + (depth == 0 ? "" : "  ".repeat(depth - 1) + BRANCH) + label;
  }

  /** Replaces the region's whole prefix by its label and tags. Labels may hold any of the marks. */
  static void split(TimemoryRecord region) {
    String prefix = region.label;
    int arrow = prefix.indexOf(ARROW);
    if (arrow < 0) {
      return;
    }
    Matcher tags = TAGS.matcher(prefix).region(0, arrow);
    if (arrow > 0 && tags.matches()) {
      int first = tags.group(2) == null ? Integer.parseInt(tags.group(1)) : RANGE;
      String second = tags.group(3);
      region.tags =
          second == null ? new int[] {first} : new int[] {first, Integer.parseInt(second)};
    }
    int start = arrow + ARROW.length();
    int branch = start;
    while (branch < prefix.length() && prefix.charAt(branch) == ' ') {
      branch++;
    }
    boolean indented =
        branch - start == 2L * (region.depth - 1) && prefix.startsWith(BRANCH, branch);
    region.label = prefix.substring(indented ? branch + BRANCH.length() : start);
  }
}
