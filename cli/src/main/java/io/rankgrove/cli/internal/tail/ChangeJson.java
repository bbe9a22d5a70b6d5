package io.rankgrove.cli.internal.tail;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.client.MergedTrees;
import io.rankgrove.schemas.MergedTree;
import java.io.IOException;
import java.util.TreeMap;

/** A change as one line of JSON. Path ids are strings, since many readers round large numbers. */
public final class ChangeJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
          .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);

  private final JsonGenerator json;

  private ChangeJson(JsonGenerator json) {
    this.json = json;
  }

  public static void print(MergedTrees.Change change, Terminal terminal) throws IOException {
    try (JsonGenerator json = MAPPER.createGenerator(terminal.out())) {
      json.writeStartObject();
      json.writeStringField("job", change.job());
      json.writeBooleanField("deleted", change.tree().isEmpty());
      if (change.tree().isPresent()) {
        new ChangeJson(json).write(change.tree().get());
      }
      json.writeEndObject();
    }
    terminal.println("");
  }

  private void write(MergedTree tree) throws IOException {
    json.writeNumberField("version", tree.version());
    json.writeStringField("state", tree.state().word());
    json.writeNumberField("rankCount", tree.rankCount());
    json.writeObjectField("missingRanks", tree.missingRanks());
    json.writeNumberField("updatedMs", tree.updatedMs());
    json.writeNumberField("publishedMs", tree.publishedMs());
    json.writeObjectField("parameters", new TreeMap<>(tree.parameters()));
    json.writeObjectField("metadata", new TreeMap<>(tree.metadata()));
    json.writeObjectField("warnings", tree.warnings());
    json.writeObjectField("metrics", tree.metrics());
    json.writeArrayFieldStart("paths");
    for (MergedTree.MergedPath path : tree.paths()) {
      write(path);
    }
    json.writeEndArray();
    json.writeArrayFieldStart("calls");
    for (MergedTree.MergedCall call : tree.calls()) {
      json.writeStartObject();
      id("callerId", call.callerId());
      id("calleeId", call.calleeId());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void write(MergedTree.MergedPath path) throws IOException {
    json.writeStartObject();
    id("id", path.id());
    id("parentId", path.parentId());
    json.writeStringField("label", path.node().label());
    json.writeObjectField("attributes", path.node().attributes());
    json.writeObjectFieldStart("measures");
    for (MergedTree.Measure measure : path.measures()) {
      json.writeObjectFieldStart(measure.metric().name());
      json.writeNumberField("ranks", measure.ranks());
      number("total", measure.total());
      number("mean", measure.mean());
      number("stddev", measure.stddev());
      number("min", measure.min());
      json.writeNumberField("minRank", measure.minRank());
      number("max", measure.max());
      json.writeNumberField("maxRank", measure.maxRank());
      number("laps", measure.laps());
      json.writeEndObject();
    }
    json.writeEndObject();
    json.writeEndObject();
  }

  private void id(String name, long id) throws IOException {
    json.writeStringField(name, id == MergedTree.NO_PARENT ? null : Long.toString(id));
  }

  private void number(String name, double value) throws IOException {
    json.writeObjectField(name, Double.isFinite(value) ? value : null);
  }
}
