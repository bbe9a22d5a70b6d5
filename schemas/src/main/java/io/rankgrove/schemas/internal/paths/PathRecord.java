package io.rankgrove.schemas.internal.paths;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedPath;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One metric at one path of a job, as the paths topic carries it: flat JSON. It has no time or
 * version, so equal numbers give equal bytes.
 *
 * @param names those from the root down to the path, its own included
 * @param measure null for a path that has none, which is sent so that its callees have a parent
 */
public record PathRecord(
    String job, MergedPath path, List<String> names, @Nullable Measure measure) {
  /** A text of each record would otherwise grow with the depth, past what Kafka takes. */
  private static final int MOST_CHARS = 16_384;

  private static final String SEPARATOR = " > ";

  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER).build();

  /** {@code JOB/ID/METRIC}, from a record's {@link #keyInJob}. */
  public static byte[] key(String job, String keyInJob) {
    return (job + '/' + keyInJob).getBytes(UTF_8);
  }

  public String keyInJob() {
    return path.id() + "/" + (measure == null ? "" : measure.metric().name());
  }

  /** Ids are strings, since many readers round large numbers. */
  public byte[] encode() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      json.writeStartObject();
      json.writeStringField("job", job);
      json.writeStringField("id", Long.toString(path.id()));
      json.writeStringField(
          "parentId",
          path.parentId() == MergedTree.NO_PARENT ? null : Long.toString(path.parentId()));
      json.writeNumberField("depth", names.size() - 1);
      json.writeStringField("name", endOf(path.node().name()));
      json.writeStringField("path", endOf(joinedNames()));
      json.writeStringField("file", file());
      if (measure == null) {
        json.writeNullField("metric");
      } else {
        write(measure, json);
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static void write(Measure measure, JsonGenerator json) throws IOException {
    json.writeStringField("metric", measure.metric().name());
    json.writeStringField("unit", measure.metric().unit());
    json.writeBooleanField("inclusive", measure.metric().inclusive());
    json.writeNumberField("ranks", measure.ranks());
    number(json, "total", measure.total());
    number(json, "mean", measure.mean());
    number(json, "stddev", measure.stddev());
    number(json, "min", measure.min());
    json.writeNumberField("minRank", measure.minRank());
    number(json, "max", measure.max());
    json.writeNumberField("maxRank", measure.maxRank());
    number(json, "laps", measure.laps());
  }

  private @Nullable String file() {
    String file =
        path.node().attributes().getOrDefault("file", path.node().annotations().get("file"));
    return file == null ? null : endOf(file);
  }

  /** Leaves out the outer names that {@link #endOf} would cut off. */
  private String joinedNames() {
    int from = names.size();
    for (long chars = -SEPARATOR.length(); from > 0 && chars <= MOST_CHARS; from--) {
      chars += SEPARATOR.length() + names.get(from - 1).length();
    }
    return String.join(SEPARATOR, names.subList(from, names.size()));
  }

  private static String endOf(String text) {
    int from = text.length() - MOST_CHARS;
    if (from <= 0) {
      return text;
    }
    return "..." + text.substring(Character.isLowSurrogate(text.charAt(from)) ? from + 1 : from);
  }

  /** JSON has no NaN or infinity, and a text in their place would fail a typed column. */
  private static void number(JsonGenerator json, String name, double value) throws IOException {
    if (Double.isFinite(value)) {
      json.writeNumberField(name, value);
    } else {
      json.writeNullField(name);
    }
  }
}
