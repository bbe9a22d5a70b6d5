package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import java.util.regex.Pattern;

/** Tells from a metric's name and unit whether it says where the time went. */
public final class TimeMetrics {
  /** Units that a time may have although they are no length of time. */
  private static final Pattern COUNT_UNITS = Pattern.compile("(?i)|count|samples?|cycles|ticks");

  private static final Pattern TIME_NAMES =
      Pattern.compile("(?i)time(?!s)|clock|wall|duration|elapsed|sample|cycles|tot_cyc");

  private static final Pattern CPU_NAMES =
      Pattern.compile("(?i)cpu|cycles|tot_cyc|sample|(user|sys|system|task)[_ .-]?(time|clock)");

  private TimeMetrics() {}

  /** Whether it is a time, or a count of samples or cycles that stands for one. */
  public static boolean isTime(Metric metric) {
    if (metric.combine() != Combine.SUM || metric.ratio()) {
      return false;
    }
    return COUNT_UNITS.matcher(metric.unit().strip()).matches()
        ? TIME_NAMES.matcher(metric.name()).find()
        : Units.factor(metric.unit(), "sec").isPresent();
  }

  /** Whether it is a time that may stand still while a thread is blocked. */
  public static boolean isCpuTime(Metric metric) {
    return isTime(metric) && CPU_NAMES.matcher(metric.name()).find();
  }

  /** Whether it is elapsed time, in a unit that converts to seconds. */
  public static boolean isWallTime(Metric metric) {
    return hasTimeUnit(metric) && !isCpuTime(metric);
  }

  /** Whether it is a time in a unit that converts to seconds. */
  public static boolean hasTimeUnit(Metric metric) {
    return isTime(metric) && !COUNT_UNITS.matcher(metric.unit().strip()).matches();
  }
}
