package io.rankgrove.intake.pyroscope;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.intake.pyroscope.PushedProfile.Reading;
import io.rankgrove.intake.pyroscope.PushedProfile.Share;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.tree.TimeMetrics;
import io.rankgrove.model.internal.tree.Units;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.pprof.PprofFormat;
import io.rankgrove.readers.internal.pprof.ProfileMoment;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Decides what each sample type of a pushed pprof profile is called, and whether it adds up. */
final class PprofTypes {
  private static final Map<String, String> CONTENTION =
      Map.of("contentions", "_count", "delay", "_duration");

  private final Reading reading;
  private final PushLabels labels;
  private final Map<String, Declared> declared;

  /** An entry of the form's field {@code sample_type_config}. */
  record Declared(String displayName, boolean averaged, boolean cumulative) {}

  PprofTypes(Reading reading, PushLabels labels, Map<String, Declared> declared) {
    this.reading = reading;
    this.labels = labels;
    this.declared = declared;
  }

  static Reading read(Input input) {
    return Reading.of(input, out -> new PprofFormat().read(input, OptionalInt.empty(), out));
  }

  static Map<String, Declared> readConfig(Input input) {
    return ReadErrors.naming(input.name(), () -> Json.read(input, PprofTypes::readConfig));
  }

  /** Counts from the start become a delta if the profile before is at hand. */
  PushedProfile profile(@Nullable Reading previous) {
    String kind =
        reading.threads().get(0).columns().stream()
            .map(column -> share(column.metric(), 1, false).metric().name())
            .sorted()
            .toList()
            .toString();
    PushedProfile profile =
        new PushedProfile(
            reading,
            kind,
            type ->
                List.of(share(type, 1, isLevel(type) || (isCumulative(type) && previous == null))));
    if (previous != null) {
      profile.add(
          previous,
          type ->
              isCumulative(type) && !isLevel(type) ? List.of(share(type, -1, false)) : List.of());
    }
    return profile;
  }

  private Share share(Metric type, int sign, boolean replaces) {
    String name = nameOf(type.name());
    return TimeMetrics.hasTimeUnit(type)
        ? new Share(
            Metric.exclusive(name, "sec"),
            sign * Units.factor(type.unit(), "sec").orElseThrow(),
            replaces)
        : new Share(Metric.exclusive(name, type.unit()), sign, replaces);
  }

  /**
   * Go's block and mutex profiles have the same types, which must not be added to each other. The
   * display name of {@code samples} is {@code cpu}, which is the name of the time.
   */
  private String nameOf(String type) {
    String shown = declaration(type).map(Declared::displayName).orElse("");
    if (!shown.isEmpty() && !Sender.PUSHED_CLOCKS.contains(shown)) {
      return shown;
    }
    if (CONTENTION.containsKey(type)) {
      for (String hint : List.of(labels.get(PushLabels.TYPE), reading.moment().kind())) {
        if (hint.endsWith("mutex") || hint.endsWith("block")) {
          return hint.substring(hint.length() - "mutex".length()) + CONTENTION.get(type);
        }
      }
    }
    return type;
  }

  private boolean isLevel(Metric type) {
    return ProfileMoment.isGauge(type.name())
        || declaration(type.name()).map(Declared::averaged).orElse(false);
  }

  /** {@code __delta__=false} asks the server not to take differences, as the sender has. */
  private boolean isCumulative(Metric type) {
    return declaration(type.name())
        .map(Declared::cumulative)
        .orElseGet(
            () ->
                ProfileMoment.isCounter(type.name())
                    && reading.durationNs() == 0
                    && !labels.get("__delta__").equals("false")
                    && !labels.get(PushLabels.TYPE).startsWith("godeltaprof_"));
  }

  private Optional<Declared> declaration(String type) {
    return Optional.ofNullable(declared.get(type));
  }

  private static Map<String, Declared> readConfig(JsonParser json) throws IOException {
    Map<String, Declared> types = new HashMap<>();
    Json.expectObject(json, "it");
    while (Json.nextField(json)) {
      String type = json.currentName();
      Json.expectObject(json, "each sample type");
      Map<String, String> fields = new HashMap<>();
      while (Json.nextField(json)) {
        fields.put(json.currentName(), Json.text(json));
      }
      types.put(
          type,
          new Declared(
              fields.getOrDefault("display-name", ""),
              "average".equals(fields.get("aggregation")),
              "true".equals(fields.get("cumulative"))));
    }
    return types;
  }
}
