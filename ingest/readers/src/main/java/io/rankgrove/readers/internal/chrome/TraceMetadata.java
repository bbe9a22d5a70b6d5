package io.rankgrove.readers.internal.chrome;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.time.Window;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The fields of a trace beside its events. They may stand before or after those. */
final class TraceMetadata {
  private static final String JOB = "distributedInfo";
  private static final Pattern WHOLE_NUMBER = Pattern.compile("(\\d{1,19})(\\.0+)?");
  private static final int MOST_ENTRIES = 100;
  private static final int LONGEST_ENTRY = 500;

  private final Map<String, String> metadata = new TreeMap<>();
  private final Map<String, String> job = new TreeMap<>();
  private OptionalInt rank = OptionalInt.empty();
  private int rankCount;
  private long originNs;
  private long systemLines;

  void readField(JsonParser parser) throws IOException {
    String name = parser.currentName();
    if (parser.isExpectedStartObjectToken() && name.matches(JOB + "|otherData|metadata")) {
      while (Json.nextField(parser)) {
        if (name.equals(JOB)) {
          readJobField(parser);
        } else {
          keep(parser, metadata);
        }
      }
    } else if (name.equals("baseTimeNanoseconds")) {
      originNs = wholeNumber(parser, Window.TIME_LIMIT_NS - 1);
    } else if (name.equals("systemTraceEvents")) {
      systemLines = parser.getText().lines().filter(line -> !line.startsWith("#")).count();
      parser.skipChildren();
    } else {
      keep(parser, metadata);
    }
  }

  /** Of a kernel's trace that is enclosed as text. */
  long systemLines() {
    return systemLines;
  }

  OptionalInt rank() {
    return rank;
  }

  /** 0 if the file does not say. */
  int rankCount() {
    return rankCount;
  }

  /** The time since the epoch from which the events count. */
  long originNs() {
    return originNs;
  }

  /** What all ranks of a job have in common. */
  Map<String, String> job() {
    return job;
  }

  Map<String, String> metadata() {
    Map<String, String> all = new TreeMap<>(metadata);
    all.putAll(job);
    return all;
  }

  private void readJobField(JsonParser parser) throws IOException {
    switch (parser.currentName()) {
      case "rank" -> rank = OptionalInt.of((int) wholeNumber(parser, Integer.MAX_VALUE));
      case "world_size" -> {
        rankCount = (int) wholeNumber(parser, Integer.MAX_VALUE);
        keep(parser, job);
      }
      case "backend" -> keep(parser, job);
      default -> keep(parser, metadata);
    }
  }

  /** Programs also store whole logs here, which are too large for a job's metadata. */
  private static void keep(JsonParser parser, Map<String, String> entries) throws IOException {
    if (parser.currentToken().isScalarValue()
        && entries.size() < MOST_ENTRIES
        && parser.currentName().length() + parser.getTextLength() <= LONGEST_ENTRY) {
      entries.put(parser.currentName(), parser.getText());
    }
    parser.skipChildren();
  }

  /** Scripts that rewrite a trace leave such numbers as text, or as 3.0. */
  private static long wholeNumber(JsonParser parser, long most) throws IOException {
    Matcher digits = WHOLE_NUMBER.matcher(parser.getText());
    long number = digits.matches() ? Long.parseUnsignedLong(digits.group(1)) : -1;
    if (number < 0 || number > most) {
      throw Json.problem(
          parser, "'" + parser.currentName() + "' must be a whole number from 0 to " + most);
    }
    return number;
  }
}
