package io.rankgrove.intake.pyroscope;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.Decimals;
import io.rankgrove.readers.internal.ReadErrors;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parameters of {@code /ingest}. Agents send those that do not apply as empty or 0. */
final class IngestQuery {
  private static final Pattern NAME = Pattern.compile("([^{}]*)(?:\\{([^}]*)})?");
  private static final Pattern TIME = Pattern.compile("(\\d{1,19})(\\.\\d{1,9})?");
  private static final List<Integer> DIGITS_OF_FINER_UNITS = List.of(13, 16, 19);
  private static final int DIGITS_OF_NS = 19;
  private static final int DEFAULT_RATE_HZ = 100;

  private final Map<String, String> parameters = new HashMap<>();
  private final Map<String, String> labels = new HashMap<>();
  private final String application;

  IngestQuery(List<Map.Entry<String, String>> query) {
    query.forEach(parameter -> parameters.putIfAbsent(parameter.getKey(), parameter.getValue()));
    Matcher name = NAME.matcher(get("name"));
    if (!name.matches() || name.group(1).isBlank()) {
      throw wrong("name", "the application's name with any labels, as in solver{rank=3,env=test}");
    }
    application = name.group(1).strip();
    for (String label : Objects.toString(name.group(2), "").split(",", -1)) {
      String[] pair = label.split("=", 2);
      if (pair.length == 2 && !pair[0].isBlank()) {
        labels.put(pair[0].strip(), pair[1].strip());
      } else if (!label.isBlank()) {
        throw wrong("name", "labels as KEY=VALUE with commas between them");
      }
    }
  }

  String get(String parameter) {
    return parameters.getOrDefault(parameter, "").strip();
  }

  /** For folded stacks, it may end in their type. */
  String application() {
    return application;
  }

  /** A label {@code service_name} takes the place of the application. */
  PushLabels labels(String service) {
    Map<String, String> all = new HashMap<>(labels);
    all.putIfAbsent(PushLabels.SERVICE, service);
    return new PushLabels(all);
  }

  double secondsPerSample() {
    String text = get("sampleRate");
    double rate = text.isEmpty() ? 0 : Decimals.parse(text).orElse(-1);
    if (rate < 0) {
      throw wrong("sampleRate", "the samples per second, such as 100");
    }
    return 1 / (rate > 0 ? rate : DEFAULT_RATE_HZ);
  }

  /** 0 if it is not given. The count of digits tells the unit. */
  long timeNs(String parameter) {
    if (get(parameter).isEmpty()) {
      return 0;
    }
    Matcher time = TIME.matcher(get(parameter));
    if (time.matches()) {
      int digits = time.group(1).length();
      int shift = DIGITS_OF_FINER_UNITS.contains(digits) ? DIGITS_OF_NS - digits : 9;
      BigInteger ns = new BigDecimal(time.group()).movePointRight(shift).toBigInteger();
      if (ns.bitLength() < Long.SIZE) {
        return ns.longValueExact();
      }
    }
    throw wrong(parameter, "a Unix time in seconds, milliseconds, microseconds or nanoseconds");
  }

  BadInputException wrong(String parameter, String wanted) {
    String given = ReadErrors.oneLine(get(parameter));
    return new BadInputException(
            "'%s' is %s; give %s"
                .formatted(
                    parameter, given.isEmpty() ? "missing" : "'%.80s'".formatted(given), wanted))
        .forOption(parameter);
  }
}
