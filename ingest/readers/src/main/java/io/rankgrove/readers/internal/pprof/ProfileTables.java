package io.rankgrove.readers.internal.pprof;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.Input;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** All of a profile but its samples, which refer to these tables and may come before them. */
final class ProfileTables {
  static final int SAMPLE_TYPE = 1;
  static final int SAMPLE = 2;
  private static final int MAPPING = 3;
  private static final int LOCATION = 4;
  private static final int FUNCTION = 5;
  static final int STRING = 6;
  static final int DROP_FRAMES = 7;
  static final int KEEP_FRAMES = 8;
  static final int TIME_NANOS = 9;
  static final int DURATION_NANOS = 10;
  private static final int PERIOD_TYPE = 11;
  private static final int PERIOD = 12;
  private static final int COMMENT = 13;
  static final int DEFAULT_SAMPLE_TYPE = 14;

  /** The first field of a mapping, a location and a function. */
  private static final int ID = 1;

  static final int MAPPING_FILE = 5;
  private static final int TYPE_NAME = 1;
  private static final int TYPE_UNIT = 2;
  private static final int MOST_COMMENTS = 100;

  private final Limits limits;
  private final List<String> strings = new ArrayList<>();
  private final List<NestedMessage> sampleTypes = new ArrayList<>();
  private final Map<Long, NestedMessage> mappings = new LinkedHashMap<>();
  private final Map<Long, NestedMessage> locations = new HashMap<>();
  private final Map<Long, NestedMessage> functions = new HashMap<>();
  private final Map<Integer, Long> numbers = new HashMap<>();
  private final List<Long> comments = new ArrayList<>();
  private NestedMessage periodType = new NestedMessage(new byte[0]);

  ProfileTables(Input input) throws IOException {
    limits = input.limits();
    FieldCursor.visitAll(input, this::take);
    if (strings.isEmpty() || sampleTypes.isEmpty()) {
      throw new BadInputException(
          "it has no %s; it was cut short or is no pprof profile"
              .formatted(strings.isEmpty() ? "table of strings" : "sample types"));
    }
  }

  /** Whether the bytes hold the indices of a name and a unit, and nothing else. */
  static boolean isSampleType(byte[] message) throws IOException {
    FieldCursor fields = new FieldCursor(message);
    while (fields.next()) {
      if (fields.field() > TYPE_UNIT || !fields.isNumber()) {
        return false;
      }
      fields.skip();
    }
    return message.length > 0;
  }

  /** A metric per value of a sample. */
  List<Metric> metrics() throws IOException {
    List<Metric> metrics = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (NestedMessage type : sampleTypes) {
      String name = string(type.number(TYPE_NAME));
      if (name.isBlank() || !names.add(name)) {
        name = (name + " #" + (metrics.size() + 1)).strip();
      }
      metrics.add(Metric.exclusive(name, string(type.number(TYPE_UNIT))));
    }
    return metrics;
  }

  Map<String, String> metadata() throws IOException {
    Map<String, String> metadata = new HashMap<>();
    Map.of(TIME_NANOS, "time_nanos", DURATION_NANOS, "duration_nanos", PERIOD, "period")
        .forEach((field, name) -> metadata.put(name, Objects.toString(numbers.get(field), "")));
    metadata.put("period_type", string(periodType.number(TYPE_NAME)));
    metadata.put("period_unit", string(periodType.number(TYPE_UNIT)));
    metadata.put(
        "comments",
        comments.stream().limit(MOST_COMMENTS).map(this::string).collect(Collectors.joining("\n")));
    metadata.values().removeIf(String::isEmpty);
    return metadata;
  }

  /** The string that a field of the profile itself refers to; empty if it is left out. */
  String setting(int field) {
    return string(number(field));
  }

  long number(int field) {
    return numbers.getOrDefault(field, 0L);
  }

  /** The file name of the program, which has the first mapping; empty if there is none. */
  String mainBinary() throws IOException {
    String path =
        mappings.isEmpty() ? "" : string(mappings.values().iterator().next().number(MAPPING_FILE));
    return path.substring(path.lastIndexOf('/') + 1);
  }

  String string(long index) {
    if (index < 0 || index >= strings.size()) {
      throw missing("string", index);
    }
    return strings.get((int) index);
  }

  NestedMessage location(long id) {
    return Optional.ofNullable(locations.get(id)).orElseThrow(() -> missing("location", id));
  }

  NestedMessage function(long id) {
    return Optional.ofNullable(functions.get(id)).orElseThrow(() -> missing("function", id));
  }

  Optional<NestedMessage> mapping(long id) {
    return Optional.ofNullable(mappings.get(id));
  }

  private void take(FieldCursor fields) throws IOException {
    switch (fields.field()) {
      case SAMPLE_TYPE -> {
        sampleTypes.add(fields.message());
        limits.check(Limit.METRICS, sampleTypes.size(), "the count of sample types so far");
      }
      case MAPPING -> index(fields.message(), mappings);
      case LOCATION -> index(fields.message(), locations);
      case FUNCTION -> index(fields.message(), functions);
      case STRING -> strings.add(new String(fields.bytes(), UTF_8));
      case PERIOD_TYPE -> periodType = fields.message();
      case COMMENT -> {
        if (fields.isNumber()) {
          comments.add(fields.number());
        } else {
          NestedMessage.unpack(fields.bytes(), comments::add);
        }
      }
      case DROP_FRAMES, KEEP_FRAMES, TIME_NANOS, DURATION_NANOS, PERIOD, DEFAULT_SAMPLE_TYPE ->
          numbers.put(fields.field(), fields.number());
      default -> fields.skip();
    }
  }

  private static void index(NestedMessage message, Map<Long, NestedMessage> table)
      throws IOException {
    long id = message.number(ID);
    if (table.put(id, message) != null) {
      throw new BadInputException("the id " + id + " is given twice");
    }
  }

  private static BadInputException missing(String kind, long id) {
    return new BadInputException(
        "%s %d is referred to, but the file does not hold it; it is corrupt or was cut short"
            .formatted(kind, id));
  }
}
