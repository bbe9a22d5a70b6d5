package io.rankgrove.readers.internal.perf;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The line that starts a sample. Only the thread and the time are always there.
 *
 * <pre>
 * command  [pid/]tid  [[cpu]]  time:  [period]  [event:]  [rest]
 * </pre>
 *
 * @param period how much of the event the sample stands for; NaN if that is not printed
 * @param rest a tracepoint's text, or the one frame of a sample without a call chain
 */
record SampleLine(
    String command, long thread, boolean isMainThread, double period, String event, String rest) {
  /** A command may have spaces and numbers, so the line is found by its time. */
  private static final Pattern FIELDS =
      Pattern.compile(
          "(?<!\\S)(?:(?<pid>-?\\d{1,10})/)?(?<tid>-?\\d{1,10})\\s++(?:\\[-?\\d++]\\s++)?"
              + "\\d++\\.\\d++:(?:\\s++(?<period>\\d{1,19})(?=\\s++\\S+:(?!\\S)))?"
              + "(?:\\s++(?<event>\\S+):(?!\\S))?");

  private static final Pattern MODIFIERS = Pattern.compile(":([ukhIGHpPSDWe]++)$");

  static Optional<SampleLine> parse(String line) {
    Matcher fields = FIELDS.matcher(line);
    if (line.indexOf(':') < 0 || !fields.find()) {
      return Optional.empty();
    }
    String period = fields.group("period");
    return Optional.of(
        new SampleLine(
            line.substring(0, fields.start()).strip(),
            Long.parseLong(fields.group("tid")),
            fields.group("tid").equals(fields.group("pid")),
            period == null ? Double.NaN : Double.parseDouble(period),
            withoutPrecision(requireNonNullElse(fields.group("event"), "")),
            line.substring(fields.end())));
  }

  /** perf adds the best precision that a host has, so {@code cycles:ppp} is {@code cycles}. */
  private static String withoutPrecision(String event) {
    Matcher modifiers = MODIFIERS.matcher(event);
    if (!modifiers.find()) {
      return event;
    }
    String kept = modifiers.group(1).replaceAll("[pPH]", "");
    return event.substring(0, modifiers.start()) + (kept.isEmpty() ? "" : ":" + kept);
  }
}
