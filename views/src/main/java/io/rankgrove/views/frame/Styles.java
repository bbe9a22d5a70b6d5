package io.rankgrove.views.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Node;
import io.rankgrove.views.format.OutputFormat;
import io.rankgrove.views.format.Style;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.text.ColorScale;
import java.util.OptionalDouble;

/** Reads the arguments that concern presentation. */
final class Styles {
  private static final int DEFAULT_PRECISION = 3;
  private static final int MAX_PRECISION = 30;

  private enum When {
    AUTO,
    ALWAYS,
    NEVER
  }

  private Styles() {}

  static Style parse(Arguments given, OutputFormat format) {
    refuseIgnored(given, format);
    return new Style(
        given.all(Parameter.METRIC).stream().map(Argument::value).distinct().toList(),
        new Style.Labels(
            given.last(Parameter.NAME_COLUMN).map(Argument::value).orElse(Node.NAME),
            given.last(Parameter.CONTEXT_COLUMN).map(Argument::value),
            given.last(Parameter.ANNOTATION_COLUMN).map(Argument::value),
            !given.has(Parameter.EXPAND_NAMES)),
        new Style.Coloring(
            given
                .last(Parameter.COLOR)
                .filter(a -> a.choice(When.values()) == When.ALWAYS)
                .isPresent(),
            given.last(Parameter.COLOR_SCALE).map(a -> a.choice(ColorScale.values())),
            given.has(Parameter.INVERT_COLORS),
            rangeEnd(given, 0),
            rangeEnd(given, 1)),
        given
            .last(Parameter.DEPTH)
            .map(a -> a.integer(1, Integer.MAX_VALUE))
            .orElse(Integer.MAX_VALUE),
        given.last(Parameter.THRESHOLD).map(Styles::share).orElse(0.0),
        given
            .last(Parameter.PRECISION)
            .map(a -> a.integer(0, MAX_PRECISION))
            .orElse(DEFAULT_PRECISION),
        !given.has(Parameter.NO_HEADER));
  }

  /** Options that only change the looks may be ignored, but not those that choose the data. */
  private static void refuseIgnored(Arguments given, OutputFormat format) {
    boolean drawn = format == OutputFormat.TREE || format == OutputFormat.DOT;
    if (!drawn && (given.has(Parameter.DEPTH) || given.has(Parameter.THRESHOLD))) {
      throw new BadInputException(
          "--depth and --threshold apply to the formats tree and dot; for others filter with"
              + " --where, as in --where 'depth < 3' --keep-inclusive");
    }
    if ((format == OutputFormat.FOLDED || format == OutputFormat.DOT)
        && given.all(Parameter.METRIC).size() > 1) {
      throw new BadInputException("the format " + EnumWords.of(format) + " takes one --metric");
    }
  }

  private static double share(Argument argument) {
    String text = argument.value().strip();
    double share =
        text.endsWith("%")
            ? argument.number(text.substring(0, text.length() - 1)) / 100
            : argument.number(text);
    if (share < 0 || share > 1) {
      throw argument.needs("a share from 0 to 1, or a percentage such as 5%");
    }
    return share;
  }

  private static OptionalDouble rangeEnd(Arguments given, int end) {
    Argument range =
        given.last(Parameter.COLOR_RANGE).orElse(new Argument(Parameter.COLOR_RANGE, ":"));
    String[] ends = range.value().split(":", -1);
    if (ends.length != 2) {
      throw range.needs("LOW:HIGH");
    }
    return ends[end].isBlank()
        ? OptionalDouble.empty()
        : OptionalDouble.of(range.number(ends[end]));
  }
}
