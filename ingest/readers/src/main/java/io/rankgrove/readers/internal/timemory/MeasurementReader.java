package io.rankgrove.readers.internal.timemory;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.timemory.PackedEntry.Slot;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;

/** Reads the {@code entry} and {@code stats} of one record after another. */
final class MeasurementReader {
  private final Map<Slot, NumberList> slots = new EnumMap<>(Slot.class);
  private final NumberList shown = new NumberList();
  private final boolean sampling;
  private RawEntry sample = RawEntry.NONE;
  private boolean skipping;
  private String display = "";
  private double laps;
  private double count;

  private MeasurementReader(boolean sampling) {
    this.sampling = sampling;
  }

  static MeasurementReader ofNumbers() {
    return new MeasurementReader(false);
  }

  /** A reader that only looks for a {@link #sample}, and gives no measurements. */
  static MeasurementReader ofSample() {
    return new MeasurementReader(true);
  }

  RawEntry sample() {
    return sample;
  }

  /** Reads the current field if it is {@code entry} or {@code stats}, and skips any other. */
  void readField(JsonParser parser) throws IOException {
    String field = parser.currentName();
    if (skipping || !(field.equals("entry") || field.equals("stats"))) {
      parser.skipChildren();
      return;
    }
    Json.expectObject(parser, "'" + field + "'");
    while (Json.nextField(parser)) {
      switch (parser.currentName()) {
        case "laps" -> laps = calls(parser);
        case "count" -> count = calls(parser);
        case "accum" -> slot(Slot.ACCUM).read(parser);
        case "value" -> slot(Slot.VALUE).read(parser);
        case "sum" -> slot(Slot.SUM).read(parser);
        case "sqr" -> slot(Slot.SQR).read(parser);
        case "min" -> slot(Slot.MIN).read(parser);
        case "max" -> slot(Slot.MAX).read(parser);
        default -> readForSample(parser);
      }
    }
  }

  /** What was read since the last call. A component without {@code accum} sums its value. */
  PackedEntry take() {
    boolean hasAccum = slot(Slot.ACCUM).size() > 0;
    NumberList raw = slot(hasAccum ? Slot.ACCUM : Slot.VALUE);
    PackedEntry taken = PackedEntry.NONE;
    if (!sampling) {
      taken = PackedEntry.of(laps, count, slot -> slot == Slot.ACCUM ? raw : slot(slot));
    } else if (!skipping) {
      offer(
          new RawEntry(
              raw.form(), raw.toArray(), shown.form(), shown.toArray(), hasAccum, laps, display));
    }
    slots.values().forEach(NumberList::clear);
    shown.clear();
    laps = 0;
    count = 0;
    return taken;
  }

  private void offer(RawEntry candidate) {
    if (candidate.tellsMoreThan(sample)) {
      sample = candidate;
      skipping = sample.isComplete();
    }
  }

  private void readForSample(JsonParser parser) throws IOException {
    String field = parser.currentName();
    if (sampling && field.equals("repr_data")) {
      shown.read(parser);
    } else if (sampling && field.equals("repr_display")) {
      display = SmallJson.read(parser) instanceof String text ? text : "";
    } else {
      parser.skipChildren();
    }
  }

  private NumberList slot(Slot slot) {
    return slots.computeIfAbsent(slot, unused -> new NumberList());
  }

  private static double calls(JsonParser parser) throws IOException {
    if (!parser.currentToken().isNumeric() || !(parser.getDoubleValue() >= 0)) {
      throw Json.problem(parser, "'" + parser.currentName() + "' must be a number, not negative");
    }
    return parser.getDoubleValue();
  }
}
