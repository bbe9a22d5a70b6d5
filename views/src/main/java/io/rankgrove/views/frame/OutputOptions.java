package io.rankgrove.views.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.Node;
import io.rankgrove.views.format.OutputFormat;
import io.rankgrove.views.format.Style;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommonOptions;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import io.rankgrove.views.text.ColorScale;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;

/** The options that say how a frame is written. */
final class OutputOptions {
  private static final int MAX_PRECISION = 30;

  static final Option<OutputFormat> FORMAT =
      Option.choice(
          CommonOptions.FORMAT,
          "FORMAT",
          OutputFormat.values(),
          "One of " + EnumWords.listed(OutputFormat.values()) + ".");
  private static final Option<String> METRIC =
      column("metric", "Write this column. May be repeated.").repeatable();
  static final Option<Boolean> LIST_METRICS =
      Option.flag("list-metrics", "List the columns in place of the rows.");
  static final Option<Boolean> CALLERS =
      Option.flag("callers", "Turn the tree over: each function, with its callers below it.");
  private static final Option<Integer> DEPTH = Option.count("depth", "Draw this many levels.");
  private static final Option<Double> THRESHOLD =
      Option.of(
          "threshold",
          "SHARE",
          "Hide nodes below this share of the largest value: 0.05 or 5%.",
          OutputOptions::share);
  private static final Option<Integer> PRECISION =
      Option.integer(
          "precision", 0, MAX_PRECISION, "Plain numbers with this many decimals in a tree.");
  private static final Option<Boolean> HEAVIEST_FIRST =
      Option.flag("heaviest-first", "Order a tree's callees by their first number.");
  private static final Option<Boolean> WHOLE_NUMBERS =
      Option.flag("whole-numbers", "Scale folded stacks to whole numbers, as speedscope needs.");
  private static final Option<String> NAME_COLUMN =
      column("name-column", "What to call a node (default: name).");
  private static final Option<String> CONTEXT_COLUMN =
      column("context-column", "What follows the name (default: file).");
  private static final Option<String> ANNOTATION_COLUMN =
      column("annotation-column", "What stands in brackets before the name.");
  private static final Option<Boolean> EXPAND_NAMES =
      Option.flag("expand-names", "Do not shorten long names.");
  private static final Option<Boolean> NO_HEADER =
      Option.flag("no-header", "Leave out the lines above a tree.");
  private static final Option<Boolean> COLOR =
      CommonOptions.color("Colour a tree (default: on a terminal, unless NO_COLOR).");
  private static final Option<ColorScale> COLOR_SCALE =
      Option.choice(
          "color-scale",
          "SCALE",
          ColorScale.values(),
          "One of " + EnumWords.listed(ColorScale.values()) + ".");
  private static final Option<List<OptionalDouble>> COLOR_RANGE =
      Option.of(
          "color-range",
          "LOW:HIGH",
          "The values at the scale's ends; either may be left out.",
          OutputOptions::ends);
  private static final Option<Boolean> INVERT_COLORS =
      Option.flag("invert-colors", "Turn the scale round.");

  static final List<Option<?>> ALL =
      List.of(
          FORMAT,
          METRIC,
          LIST_METRICS,
          CALLERS,
          DEPTH,
          THRESHOLD,
          PRECISION,
          HEAVIEST_FIRST,
          WHOLE_NUMBERS,
          NAME_COLUMN,
          CONTEXT_COLUMN,
          ANNOTATION_COLUMN,
          EXPAND_NAMES,
          NO_HEADER,
          COLOR,
          COLOR_SCALE,
          COLOR_RANGE,
          INVERT_COLORS);

  private static final Set<OutputFormat> NAMING_FORMATS =
      EnumSet.of(
          OutputFormat.TREE,
          OutputFormat.DOT,
          OutputFormat.FOLDED,
          OutputFormat.COMPACT,
          OutputFormat.HTML);

  private OutputOptions() {}

  static Style style(Arguments given, OutputFormat format) {
    refuseIgnored(given, format);
    List<OptionalDouble> range =
        given.get(COLOR_RANGE).orElse(Collections.nCopies(2, OptionalDouble.empty()));
    return new Style(
        given.all(METRIC).stream().distinct().toList(),
        new Style.Labels(
            given.get(NAME_COLUMN).orElse(Node.NAME),
            given.get(CONTEXT_COLUMN),
            given.get(ANNOTATION_COLUMN),
            !given.has(EXPAND_NAMES)),
        new Style.Coloring(
            given.has(COLOR),
            given.get(COLOR_SCALE),
            given.has(INVERT_COLORS),
            range.get(0),
            range.get(1)),
        given.get(DEPTH).orElse(Integer.MAX_VALUE),
        given.get(THRESHOLD).orElse(0.0),
        given.get(PRECISION).map(OptionalInt::of).orElse(OptionalInt.empty()),
        !given.has(NO_HEADER),
        given.has(HEAVIEST_FIRST),
        given.has(WHOLE_NUMBERS));
  }

  /** Options that only change the looks get a warning where they change nothing. */
  static List<Message> unused(Arguments given, OutputFormat format) {
    if (given.has(LIST_METRICS)) {
      // A terminal turns colour on by itself.
      Set<Option<?>> used = Set.of(FORMAT, LIST_METRICS, COLOR);
      return given.unused(
          "on a list of metrics",
          ALL.stream().filter(option -> !used.contains(option)).toArray(Option<?>[]::new));
    }
    String where = "on the format " + EnumWords.of(format);
    List<Message> unused = new ArrayList<>();
    if (format != OutputFormat.TREE) {
      unused.addAll(
          given.unused(
              where,
              CONTEXT_COLUMN,
              ANNOTATION_COLUMN,
              EXPAND_NAMES,
              NO_HEADER,
              COLOR,
              HEAVIEST_FIRST));
    } else if (!given.has(COLOR)) {
      unused.addAll(
          given.unused("on a tree without colour", COLOR_SCALE, COLOR_RANGE, INVERT_COLORS));
    }
    if (format != OutputFormat.TREE && format != OutputFormat.DOT) {
      unused.addAll(given.unused(where, PRECISION, COLOR_SCALE, COLOR_RANGE, INVERT_COLORS));
    }
    if (format != OutputFormat.FOLDED) {
      unused.addAll(given.unused(where, WHOLE_NUMBERS));
    }
    if (!NAMING_FORMATS.contains(format)) {
      unused.addAll(given.unused(where, NAME_COLUMN));
    }
    return unused;
  }

  /** Those that choose the data are refused. */
  private static void refuseIgnored(Arguments given, OutputFormat format) {
    boolean drawn = format == OutputFormat.TREE || format == OutputFormat.DOT;
    if (!drawn && (given.has(DEPTH) || given.has(THRESHOLD))) {
      throw new BadInputException(
          Message.of(
              "%s and %s apply to the formats tree and dot; for others filter with %s, as in %s %s",
              DEPTH.mention(),
              THRESHOLD.mention(),
              Message.option("where"),
              Message.option("where", "depth < 3"),
              Message.option("keep-inclusive")));
    }
    if (EnumSet.of(OutputFormat.FOLDED, OutputFormat.SPEEDSCOPE, OutputFormat.DOT).contains(format)
        && given.all(METRIC).size() > 1) {
      throw new BadInputException(
          Message.of("the format %s takes one %s", EnumWords.of(format), METRIC.mention()));
    }
  }

  private static Option<String> column(String name, String description) {
    return Option.of(name, "COLUMN", description, OptionValue::text);
  }

  private static double share(OptionValue value) {
    String text = value.stripped();
    double share =
        text.endsWith("%")
            ? number(value, text.substring(0, text.length() - 1), "SHARE") / 100
            : number(value, text, "SHARE");
    if (share < 0 || share > 1) {
      throw value.needs("a share from 0 to 1, or a percentage such as 5%");
    }
    return share;
  }

  private static List<OptionalDouble> ends(OptionValue range) {
    String[] ends = range.text().split(":", -1);
    if (ends.length != 2) {
      throw range.needs("LOW:HIGH");
    }
    return List.of(end(range, ends[0]), end(range, ends[1]));
  }

  private static OptionalDouble end(OptionValue range, String end) {
    return end.isBlank()
        ? OptionalDouble.empty()
        : OptionalDouble.of(number(range, end, "LOW:HIGH"));
  }

  /** Any finite number, in some part of the value. */
  private static double number(OptionValue value, String part, String label) {
    try {
      return new BigDecimal(part.strip()).doubleValue();
    } catch (NumberFormatException e) {
      throw value.needs("a number for " + label);
    }
  }
}
