package io.rankgrove.views.format.timemory;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.internal.timemory.SmallJson;
import io.rankgrove.views.text.JsonOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Map;

/** What both layouts share: an object per component that starts with its header. */
final class TimemoryDocument {

  private TimemoryDocument() {}

  /** Writes the field that follows a component's header. */
  @FunctionalInterface
  interface Records {
    void write(JsonGenerator json, ComponentRows rows, RecordKey[] keys) throws IOException;
  }

  static void write(GraphFrame frame, OutputStream out, Records records) throws IOException {
    Collection<ComponentRows> components = Components.of(frame);
    RecordKey[] keys = RecordKey.of(frame.graph());
    try (JsonGenerator json = JsonOutput.openOneLine(out)) {
      json.writeStartObject();
      json.writeObjectFieldStart("timemory");
      for (ComponentRows rows : components) {
        json.writeObjectFieldStart(rows.component().id());
        for (Map.Entry<String, Object> field : rows.component().header().entrySet()) {
          json.writeFieldName(field.getKey());
          SmallJson.write(json, field.getValue());
        }
        records.write(json, rows, keys);
        json.writeEndObject();
      }
      json.writeEndObject();
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  static void writeHash(JsonGenerator json, String field, long hash) throws IOException {
    json.writeFieldName(field);
    json.writeNumber(Long.toUnsignedString(hash));
  }
}
