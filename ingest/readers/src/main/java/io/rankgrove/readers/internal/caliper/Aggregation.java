package io.rankgrove.readers.internal.caliper;

import io.rankgrove.model.Combine;
import io.rankgrove.model.internal.tree.ToolStatistics;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an attribute's name says of its numbers. Each step of a query puts its operator before the
 * name, so {@code max#inclusive#sum#time.duration} is the maximum of inclusive sums.
 *
 * @param role what the outermost operator made of them
 * @param operand the name without that operator
 */
record Aggregation(String name, ToolStatistics.Role role, String operand) {
  /** Json-split may have only the title that a query gave. */
  private static final Pattern TITLE = Pattern.compile("(Min|Avg|Max|Variance) (.+/rank.*)");

  private static final Pattern INCLUSIVE =
      Pattern.compile("inclusive|\\(inc\\)|\\(I\\)|(^|#)i(scale|ratio|min|max|percent_total)#");
  private static final Pattern NOT_ADDITIVE =
      Pattern.compile("(^|#)(i?min|i?max|avg|i?ratio|any|variance)#|/(?!rank)");
  private static final Pattern SCALED = Pattern.compile("scale#|percent_total#|variance#|/");

  /** Levels, and positions in time and in a loop, which records carry as plain numbers. */
  private static final Pattern POSITION =
      Pattern.compile(
          "iteration#.*|(time\\.offset|memstat\\.).*|[^#]*\\.(starttime|endtime|timestamp|snapshot|highwatermark)");

  static Aggregation of(String name) {
    Matcher title = TITLE.matcher(name);
    if (title.matches()) {
      return new Aggregation(name, role(title.group(1).toLowerCase(Locale.ROOT)), title.group(2));
    }
    if (POSITION.matcher(name).matches()) {
      return new Aggregation(name, role(name.endsWith("starttime") ? "min" : "max"), "");
    }
    int end = name.indexOf('#');
    return new Aggregation(
        name, role(name.substring(0, Math.max(0, end))), name.substring(end + 1));
  }

  boolean isInclusive() {
    return INCLUSIVE.matcher(name).find();
  }

  /** Whether a caller's value is its own and its callees' added up, or would be. */
  boolean addsUpAlongPaths() {
    return role == ToolStatistics.Role.SUM && !NOT_ADDITIVE.matcher(name).find();
  }

  /** Whether several of its values become their mean. */
  boolean isAveraged() {
    return switch (role) {
      case MEAN, VARIANCE, OTHER -> true;
      case MIN, MAX, SUM -> false;
    };
  }

  Combine combine() {
    return switch (role) {
      case MIN -> Combine.MIN;
      case MAX -> Combine.MAX;
      default -> Combine.SUM;
    };
  }

  /** Whether the operand is one number for each rank, and not one for each visit. */
  boolean mayBeOverRanks() {
    return operand.contains("#") || operand.contains("/rank");
  }

  /** The unit that the name implies, or empty. */
  String impliedUnit() {
    if (name.contains("percent_total#")) {
      return "%";
    }
    return name.endsWith(".ns") && !SCALED.matcher(name).find() ? "nsec" : "";
  }

  private static ToolStatistics.Role role(String operator) {
    return switch (operator) {
      case "min", "imin" -> ToolStatistics.Role.MIN;
      case "max", "imax" -> ToolStatistics.Role.MAX;
      case "avg" -> ToolStatistics.Role.MEAN;
      case "variance" -> ToolStatistics.Role.VARIANCE;
      case "ratio", "iratio", "any" -> ToolStatistics.Role.OTHER;
      default -> ToolStatistics.Role.SUM;
    };
  }
}
