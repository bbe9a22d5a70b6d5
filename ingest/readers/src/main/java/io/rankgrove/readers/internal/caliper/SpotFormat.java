package io.rankgrove.readers.internal.caliper;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.internal.timeline.TimelineQuery.Content;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Decimals;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.RunPlan;
import io.rankgrove.readers.internal.Sqlite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Spot's SQLite database, which is a Sina store. Its table {@code Record} has each run, and each
 * metric's description, as JSON in the column {@code raw}.
 */
public final class SpotFormat implements Format {
  /** Apart, since every start loads this format and a mapper is slow to make. */
  private static final class Mapper {
    static final ObjectMapper JSON = new ObjectMapper();
  }

  @Override
  public String name() {
    return "spot";
  }

  @Override
  public boolean recognises(Input input) {
    return Sqlite.isDatabase(input) && input.head().text().contains("ScalarData");
  }

  @Override
  public List<RunPlan> runs(List<Input> inputs, ReadOptions options) {
    List<RunPlan> runs = new ArrayList<>();
    for (Input input : inputs) {
      int before = runs.size();
      BiConsumer<String, JsonNode> collect = (id, run) -> runs.add(planOf(input, id, run, options));
      ReadErrors.naming(
          input.name(),
          () -> Sqlite.read(input, database -> select(database, "type", "run", collect)));
      if (runs.size() == before) {
        throw ReadErrors.in(input.name(), "the database holds no run of Spot");
      }
    }
    return runs;
  }

  @Override
  public List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    return runs(inputs, options).stream()
        .flatMap(run -> run.readings().apply(notes).stream())
        .toList();
  }

  private static RunPlan planOf(Input input, String id, JsonNode run, ReadOptions options) {
    Content content = out -> Sqlite.read(input, database -> read(database, id, options, out));
    List<Reading> readings = List.of(new Reading(input, content));
    return new RunPlan(nameOf(id, run), data(run), List.of(input), false, notes -> readings);
  }

  private static boolean read(Sqlite database, String runId, ReadOptions options, FragmentMaker out)
      throws IOException {
    Map<String, Map<String, String>> descriptions = new HashMap<>();
    select(
        database,
        "type",
        "caliper_metric_attribute",
        (name, attribute) -> descriptions.put(name, data(attribute)));
    Profile profile = new Profile(false, options);
    Map<String, String> globals = new HashMap<>();
    select(
        database,
        "id",
        runId,
        (id, run) -> {
          globals.putAll(data(run));
          for (JsonNode record : run.at("/user_defined/regionprofile")) {
            profile.add(snapshot(record, descriptions, profile));
          }
        });
    profile.send(globals, OptionalInt.empty(), out);
    return true;
  }

  /** Spot joins a path's regions by slashes, and its first versions kept numbers as text. */
  private static Snapshot snapshot(
      JsonNode record, Map<String, Map<String, String>> descriptions, Profile profile) {
    Snapshot snapshot = new Snapshot();
    String path = record.path("path").asText();
    for (String label : path.isEmpty() ? new String[0] : path.split("/", -1)) {
      snapshot.region = profile.child(snapshot.region, label);
    }
    record.forEachEntry(
        (name, value) -> {
          Attribute attribute =
              Attribute.of(
                  name, "double", Attribute.AS_VALUE, descriptions.getOrDefault(name, Map.of()));
          OptionalDouble number = Decimals.parse(value.asText());
          if (name.equals("path")) {
            return;
          }
          if (attribute.isMeasured() && number.isPresent()) {
            profile.declare(attribute);
            snapshot.numbers.put(name, number.getAsDouble());
          } else {
            snapshot.texts.put(name, value.asText());
          }
        });
    return snapshot;
  }

  private static Map<String, String> data(JsonNode record) {
    Map<String, String> values = new HashMap<>();
    for (Map.Entry<String, JsonNode> datum : record.path("data").properties()) {
      JsonNode value = datum.getValue().path("value");
      values.put(datum.getKey(), value.isContainerNode() ? value.toString() : value.asText());
    }
    return values;
  }

  /** A run is named after the file that it was imported from. Older stores keep a list of files. */
  private static String nameOf(String id, JsonNode run) {
    JsonNode files = run.path("files");
    Iterator<String> uris = files.fieldNames();
    String uri = uris.hasNext() ? uris.next() : files.at("/0/uri").asText();
    String name = uri.substring(uri.lastIndexOf('/') + 1).replaceFirst("\\.cali$", "");
    return name.isEmpty() ? id : name;
  }

  private static boolean select(
      Sqlite database, String column, String value, BiConsumer<String, JsonNode> visitor)
      throws IOException {
    database.forEach(
        "Record",
        "id, raw",
        "WHERE %s = '%s' ORDER BY rowid".formatted(column, value.replace("'", "''")),
        row -> {
          String raw = String.valueOf(row.getString(2));
          visitor.accept(
              String.valueOf(row.getString(1)),
              ReadErrors.naming("raw", () -> Mapper.JSON.readTree(raw)));
        });
    return true;
  }
}
