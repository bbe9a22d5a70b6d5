package io.rankgrove.intake.pyroscope;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rankgrove.intake.RecordBody;
import io.rankgrove.intake.UploadDirectory;
import io.rankgrove.intake.pyroscope.Push.Habit;
import io.rankgrove.intake.pyroscope.PushedProfile.Reading;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.pprof.FieldCursor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The message {@code push.v1.PushRequest}: series that each have labels and pprof profiles. */
public final class PushRequest {
  private static final int MOST_PROFILES = 1_000;
  private static final int MOST_LABELS = 1_000;

  private static final int REQUEST_SERIES = 1;
  private static final int SERIES_LABEL = 1;
  private static final int SERIES_SAMPLE = 2;

  private final UploadDirectory directory;
  private final PushOrigin origin;
  private final Limits limits;
  private final List<Sample> samples = new ArrayList<>();

  /** The labels are its series', and are whole only once that has been read. */
  private record Sample(Map<String, String> labels, Path profile, String id) {}

  /** A label's name and value, or a sample's profile and id: the fields 1 and 2 of both. */
  private static final class TwoFields {
    byte[] first = {};
    String second = "";
  }

  /** The profiles are unpacked into the directory. */
  public PushRequest(UploadDirectory directory, PushOrigin origin, Limits limits) {
    this.directory = directory;
    this.origin = origin;
    this.limits = limits;
  }

  public List<byte[]> records(Path body, boolean isJson) {
    Input input = Input.of(body, limits);
    ReadErrors.naming(input.name(), () -> isJson ? Json.read(input, this::read) : read(input));
    checkUnpackedSize();
    List<byte[]> records = new ArrayList<>();
    long bytes = 0;
    for (Sample sample : samples) {
      for (byte[] record : pushOf(sample).records(limits)) {
        bytes += record.length;
        RecordBody.checkSize(bytes, "the request, once its profiles are read,");
        records.add(record);
      }
    }
    return records;
  }

  /** Each profile may be gzipped by itself, and the limit holds for all of them together. */
  private void checkUnpackedSize() {
    long bytes = 0;
    for (Sample sample : samples) {
      Input profile = Input.of(sample.profile, limits);
      bytes += ReadErrors.naming(profile.name(), () -> unpackedSize(profile));
      UploadDirectory.checkSize(bytes, limits);
    }
  }

  private static long unpackedSize(Input profile) throws IOException {
    try (InputStream content = profile.open()) {
      return content.transferTo(OutputStream.nullOutputStream());
    }
  }

  private Push pushOf(Sample sample) {
    PushLabels labels = new PushLabels(sample.labels);
    Reading reading = PprofTypes.read(Input.of(sample.profile, limits));
    PushedProfile profile = new PprofTypes(reading, labels, Map.of()).profile(null);
    Habit habit =
        origin.program().matches("(Alloy|GrafanaAgent)\\b.*")
            ? Habit.COLLECTOR
            : origin.program().startsWith("pyroscope") ? Habit.AGENT : Habit.SCRIPT;
    return new Push(labels, profile, reading.startNs(), reading.endNs(), sample.id, origin, habit);
  }

  private List<Sample> read(Input binary) throws IOException {
    FieldCursor.visitAll(
        binary,
        request -> {
          if (request.field() == REQUEST_SERIES) {
            readSeries(new FieldCursor(request.bytes()));
          } else {
            request.skip();
          }
        });
    return samples;
  }

  private void readSeries(FieldCursor series) throws IOException {
    Map<String, String> labels = new HashMap<>();
    while (series.next()) {
      switch (series.field()) {
        case SERIES_LABEL -> addLabel(labels, twoFields(new FieldCursor(series.bytes())));
        case SERIES_SAMPLE -> addSample(labels, twoFields(new FieldCursor(series.bytes())));
        default -> series.skip();
      }
    }
  }

  private static TwoFields twoFields(FieldCursor message) throws IOException {
    TwoFields fields = new TwoFields();
    while (message.next()) {
      switch (message.field()) {
        case 1 -> fields.first = message.bytes();
        case 2 -> fields.second = new String(message.bytes(), UTF_8);
        default -> message.skip();
      }
    }
    return fields;
  }

  private List<Sample> read(JsonParser json) throws IOException {
    Json.expectObject(json, "the request");
    while (Json.nextField(json)) {
      forEachObject(json, "series", () -> readSeries(json));
      json.skipChildren();
    }
    return samples;
  }

  private void readSeries(JsonParser json) throws IOException {
    Map<String, String> labels = new HashMap<>();
    while (Json.nextField(json)) {
      forEachObject(json, "labels", () -> addLabel(labels, twoFields(json)));
      forEachObject(json, "samples", () -> addSample(labels, twoFields(json)));
      json.skipChildren();
    }
  }

  /** Reads the current field if it has that name. Protobuf's JSON allows null for a list. */
  private static void forEachObject(JsonParser json, String name, Json.ItemReader item)
      throws IOException {
    if (name.equals(json.currentName()) && !json.hasToken(JsonToken.VALUE_NULL)) {
      Json.forEachItem(
          json,
          "'" + name + "'",
          () -> {
            Json.expectObject(json, "each of '" + name + "'");
            item.read();
          });
    }
  }

  private static TwoFields twoFields(JsonParser json) throws IOException {
    TwoFields fields = new TwoFields();
    while (Json.nextField(json)) {
      switch (json.currentName()) {
        case "name" -> fields.first = Json.text(json).getBytes(UTF_8);
        case "rawProfile", "raw_profile" -> fields.first = base64(json);
        case "value", "ID", "id" -> fields.second = Json.text(json);
        default -> json.skipChildren();
      }
    }
    return fields;
  }

  /** Either alphabet is allowed. */
  private static byte[] base64(JsonParser json) throws IOException {
    String text = Json.text(json).replace('-', '+').replace('_', '/').replaceAll("\\s", "");
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException e) {
      throw Json.problem(json, "'" + json.currentName() + "' must be a pprof profile in Base64");
    }
  }

  private static void addLabel(Map<String, String> labels, TwoFields label) {
    if (labels.size() == MOST_LABELS) {
      throw new BadInputException(
          "a series has more than %,d labels; send fewer".formatted(MOST_LABELS));
    }
    labels.put(new String(label.first, UTF_8), label.second);
  }

  private void addSample(Map<String, String> labels, TwoFields sample) {
    if (samples.size() == MOST_PROFILES) {
      throw new BadInputException(
          "it has more than %,d profiles; spread them over several requests"
              .formatted(MOST_PROFILES));
    }
    try {
      directory.store("profile_" + (samples.size() + 1), new ByteArrayInputStream(sample.first));
    } catch (IOException notTheSendersFault) {
      throw new UncheckedIOException(notTheSendersFault);
    }
    samples.add(new Sample(labels, directory.latest(), sample.second));
  }
}
