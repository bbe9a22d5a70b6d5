package io.rankgrove.views.format.stacks;

import com.google.protobuf.CodedOutputStream;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** Writes a frame as pprof's gzipped {@code profile.proto}, with a sample for each row. */
public final class PprofWriter {
  private static final int SAMPLE_TYPE = 1;
  private static final int SAMPLE = 2;
  private static final int MAPPING = 3;
  private static final int LOCATION = 4;
  private static final int FUNCTION = 5;
  private static final int STRING = 6;
  private static final int COMMENT = 13;
  private static final int DEFAULT_SAMPLE_TYPE = 14;

  private static final int SAMPLE_LOCATIONS = 1;
  private static final int SAMPLE_VALUES = 2;
  private static final int SAMPLE_LABEL = 3;
  private static final int LOCATION_LINE = 4;

  private static final int ONLY_MAPPING = 1;

  /** pprof adds a type's values up in a long. */
  private static final double LARGEST_TOTAL = 0x1p62;

  /** A metric in whole numbers. */
  private record SampleType(StackMetric metric, String unit, double factor) {
    static SampleType of(StackMetric metric) {
      String known =
          Stream.of("nanoseconds", "bytes").filter(metric::convertsTo).findFirst().orElse("");
      String unit = known.isEmpty() ? metric.unit() : known;
      double factor = metric.factorTo(unit);
      int digits =
          known.isEmpty() ? WholeNumbers.digitsFor(metric.values().map(Math::abs).toArray()) : 0;
      double total = metric.values().map(Math::abs).sum();
      while (total * (factor * Math.pow(10, digits)) > LARGEST_TOTAL) {
        digits -= 3;
      }
      return new SampleType(
          metric,
          unit.isBlank() && digits == 0 ? "count" : apart(WholeNumbers.unitOf(unit, digits)),
          factor * Math.pow(10, digits));
    }

    /** pprof prints a unit straight after its number, where digits would join the number's. */
    private static String apart(String unit) {
      return unit.matches("[\\d.].*") ? "(" + unit + ")" : unit;
    }

    long at(int row) {
      return Math.round(metric.column().get(row) * factor);
    }
  }

  private final GraphFrame frame;
  private final boolean byRank;
  private final boolean byThread;
  private final StackFrames frames;
  private final List<SampleType> types;
  private final Map<String, Integer> strings = new LinkedHashMap<>(Map.of("", 0));

  /** The first metric is the one that pprof shows by default. */
  public PprofWriter(
      GraphFrame frame, List<StackMetric> metrics, boolean byRank, boolean byThread) {
    this.frame = frame;
    this.byRank = byRank;
    // Where some metrics are of a whole rank, choosing a thread would lose them.
    this.byThread =
        byThread
            && frame.rows().locations().stream().allMatch(at -> at.thread() != Location.MERGED);
    frames = new StackFrames(frame.graph());
    types = metrics.stream().map(SampleType::of).toList();
  }

  public void write(List<String> comments, OutputStream stream) throws IOException {
    try (OutputStream gzip = new GZIPOutputStream(CloseShieldOutputStream.wrap(stream))) {
      CodedOutputStream out = CodedOutputStream.newInstance(gzip);
      for (SampleType type : types) {
        out.writeByteArray(SAMPLE_TYPE, numbers(string(type.metric.name()), string(type.unit)));
      }
      out.writeInt64(DEFAULT_SAMPLE_TYPE, string(types.get(0).metric.name()));
      for (String comment : comments) {
        out.writeInt64(COMMENT, string(comment));
      }
      writeSamples(out);
      writeFunctions(out);
      for (String text : strings.keySet()) {
        out.writeString(STRING, text);
      }
      out.flush();
    }
    stream.flush();
  }

  private void writeSamples(CodedOutputStream out) throws IOException {
    Rows rows = frame.rows();
    for (int at = 0; at < rows.locations().size(); at++) {
      List<byte[]> labels = labels(rows.locations().get(at));
      for (int row = rows.start(at); row < rows.end(at); row++) {
        out.writeByteArray(SAMPLE, sample(row, labels));
      }
    }
  }

  private byte[] sample(int row, List<byte[]> labels) throws IOException {
    int[] stack = frames.stackOf(frame.rows().node(row));
    long[] innermostFirst =
        IntStream.range(0, stack.length)
            .mapToLong(up -> idOf(stack[stack.length - 1 - up]))
            .toArray();
    long[] values = types.stream().mapToLong(type -> type.at(row)).toArray();
    return encode(
        out -> {
          out.writeByteArray(SAMPLE_LOCATIONS, packed(innermostFirst));
          out.writeByteArray(SAMPLE_VALUES, packed(values));
          for (byte[] label : labels) {
            out.writeByteArray(SAMPLE_LABEL, label);
          }
        });
  }

  private List<byte[]> labels(Location location) throws IOException {
    List<byte[]> labels = new ArrayList<>();
    if (byRank && location.rank() != Location.MERGED) {
      labels.add(label("rank", location.rank()));
    }
    if (byThread) {
      labels.add(label("thread", location.thread()));
    }
    return labels;
  }

  /**
   * Its key, no text, its number and its unit. Only a number can be chosen by range, and pprof
   * drops a 0 that has no unit.
   */
  private byte[] label(String key, int number) throws IOException {
    return numbers(string(key), 0, number, string(key));
  }

  private void writeFunctions(CodedOutputStream out) throws IOException {
    // Its id, no addresses, a file name, no build id, and that it has symbols: pprof seeks none.
    out.writeByteArray(MAPPING, numbers(ONLY_MAPPING, 0, 0, 0, string("rankgrove"), 0, 1));
    for (int position = 0; position < frames.all().size(); position++) {
      StackFrames.Frame function = frames.all().get(position);
      long id = idOf(position);
      // Without a system name, pprof leaves templates and arguments in the name.
      out.writeByteArray(
          FUNCTION, numbers(id, string(function.name()), 0, string(function.file())));
      out.writeByteArray(
          LOCATION,
          encode(
              location -> {
                location.writeRawBytes(numbers(id, ONLY_MAPPING));
                location.writeByteArray(LOCATION_LINE, numbers(id, function.line()));
              }));
    }
  }

  private static long idOf(int position) {
    return position + 1L;
  }

  private int string(String text) {
    return strings.computeIfAbsent(text, unused -> strings.size());
  }

  /** A message whose fields, from the first on, are these numbers. */
  private static byte[] numbers(long... fields) throws IOException {
    return encode(
        out -> {
          for (int at = 0; at < fields.length; at++) {
            if (fields[at] != 0) {
              out.writeInt64(at + 1, fields[at]);
            }
          }
        });
  }

  private static byte[] packed(long[] values) throws IOException {
    return encode(
        out -> {
          for (long value : values) {
            out.writeInt64NoTag(value);
          }
        });
  }

  @FunctionalInterface
  private interface Fields {
    void writeTo(CodedOutputStream out) throws IOException;
  }

  private static byte[] encode(Fields fields) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes, Byte.MAX_VALUE);
    fields.writeTo(out);
    out.flush();
    return bytes.toByteArray();
  }
}
