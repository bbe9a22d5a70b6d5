package io.rankgrove.views.format.timemory;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Quantity;
import io.rankgrove.readers.internal.timemory.Component;
import io.rankgrove.readers.internal.timemory.Component.Part;
import io.rankgrove.readers.internal.timemory.EntryLayout;
import io.rankgrove.readers.internal.timemory.SmallJson;
import io.rankgrove.readers.internal.timemory.ValueForm;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the {@code entry} and {@code stats} of one component's records. */
final class EntryWriter {
  private static final double LARGEST_WHOLE = 0x1p63;

  private final JsonGenerator json;
  private final EntryLayout layout;
  private final List<Part> parts;

  /** timemory's loader wants a class version in the first object of each kind. */
  private boolean first = true;

  EntryWriter(JsonGenerator json, Component component) {
    this.json = json;
    layout = component.layout();
    parts = component.parts();
  }

  /** A whole number as an integer, which is how timemory writes and loads raw values. */
  static Number plain(double number) {
    if (number == Math.rint(number) && Math.abs(number) < LARGEST_WHOLE) {
      return (long) number;
    }
    return number;
  }

  void write(RecordTotals totals) throws IOException {
    writeEntry(totals);
    writeStatistics(totals);
    first = false;
  }

  private void writeEntry(RecordTotals totals) throws IOException {
    start("entry");
    json.writeObjectField("laps", plain(totals.laps));
    writeRaw("value", item -> orZero(totals.accum[item]) + orZero(totals.difference[item]));
    if (layout.hasAccum()) {
      writeRaw("accum", item -> totals.accum[item]);
    }
    writeShown("repr_data", position -> shown(totals, position));
    if (layout.shownForm() == ValueForm.SCALAR) {
      json.writeNumberField("repr_display", shown(totals, 0));
    } else {
      json.writeStringField("repr_display", display(totals));
    }
    json.writeEndObject();
  }

  private void writeStatistics(RecordTotals totals) throws IOException {
    start("stats");
    writeShown("sum", i -> totals.sum[i] / factor(i));
    json.writeObjectField("count", plain(totals.count));
    writeShown("min", i -> totals.min[i] / factor(i));
    writeShown("max", i -> totals.max[i] / factor(i));
    writeShown("sqr", i -> totals.sqr[i] / factor(i) / factor(i));
    writeShown("mean", i -> totals.sum[i] / totals.count / factor(i));
    writeShown(
        "stddev", i -> Quantity.deviation(totals.count, totals.sum[i], totals.sqr[i]) / factor(i));
    json.writeEndObject();
  }

  /** A rate is given as timemory gives it, multiplied by the laps. */
  private double shown(RecordTotals totals, int position) {
    Part part = parts.get(position);
    Metric metric = part.metric();
    double denominator = metric.ratio() ? totals.accum[part.item() + 1] : 1;
    double inUnit = metric.inUnit(totals.accum[part.item()], denominator);
    boolean rate = layout.kind() == EntryLayout.Kind.RATE && metric.ratio();
    return orZero(rate ? inUnit * Math.max(1, totals.laps) / factor(position) : inUnit);
  }

  private String display(RecordTotals totals) {
    return parts.stream()
        .map(
            p ->
                String.format(
                        Locale.ROOT, "%8.3f %s", shown(totals, p.position()), p.metric().unit())
                    .stripTrailing())
        .collect(Collectors.joining(", ", "", layout.displaySuffix()));
  }

  private double factor(int position) {
    return parts.get(position).statisticsFactor();
  }

  private void start(String field) throws IOException {
    json.writeObjectFieldStart(field);
    if (first) {
      json.writeNumberField("cereal_class_version", 0);
    }
  }

  private void writeRaw(String field, IntToDoubleFunction items) throws IOException {
    write(
        field, layout.rawForm(), layout.width(), item -> plain(orZero(items.applyAsDouble(item))));
  }

  private void writeShown(String field, IntToDoubleFunction items) throws IOException {
    write(field, layout.shownForm(), parts.size(), item -> orZero(items.applyAsDouble(item)));
  }

  private void write(String field, ValueForm form, int size, IntFunction<Number> items)
      throws IOException {
    json.writeFieldName(field);
    if (form == ValueForm.SCALAR) {
      json.writeObject(items.apply(0));
    } else if (form == ValueForm.PAIR && size == 2) {
      json.writeStartObject();
      json.writeObjectField("first", items.apply(0));
      json.writeObjectField("second", items.apply(1));
      json.writeEndObject();
    } else {
      SmallJson.write(json, IntStream.range(0, size).mapToObj(items).toList());
    }
  }

  /** timemory has no way to say that a number is absent. */
  private static double orZero(double number) {
    return Double.isFinite(number) ? number : 0;
  }
}
