package io.rankgrove.views.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import io.rankgrove.model.Node;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What the formats that are written in JSON share. */
public final class JsonOutput {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
          .build();

  private JsonOutput() {}

  /** A generator that puts the outermost fields, and the objects listed in them, on a line each. */
  public static JsonGenerator open(OutputStream out) throws IOException {
    return openOneLine(out).setPrettyPrinter(new RowPerLine());
  }

  /** A generator that writes no white space. Closing it leaves the stream open. */
  public static JsonGenerator openOneLine(OutputStream out) throws IOException {
    return FACTORY.createGenerator(out);
  }

  public static void strings(JsonGenerator json, String name, Collection<String> values)
      throws IOException {
    json.writeArrayFieldStart(name);
    for (String value : values) {
      json.writeString(value);
    }
    json.writeEndArray();
  }

  public static void integers(JsonGenerator json, String name, IntStream values)
      throws IOException {
    int[] all = values.toArray();
    json.writeFieldName(name);
    json.writeArray(all, 0, all.length);
  }

  public static void texts(JsonGenerator json, String name, Map<String, String> texts)
      throws IOException {
    json.writeObjectFieldStart(name);
    for (Map.Entry<String, String> text : new TreeMap<>(texts).entrySet()) {
      json.writeStringField(text.getKey(), text.getValue());
    }
    json.writeEndObject();
  }

  /** A node's frame as Hatchet has it, where an absent type is "None". */
  public static void hatchetFrame(JsonGenerator json, String name, Node node) throws IOException {
    Map<String, String> frame = new HashMap<>(node.attributes());
    frame.put("name", node.label());
    frame.putIfAbsent("type", "None");
    texts(json, name, frame);
  }

  /** JSON has no infinity, but Python reads a number past the largest double as one. */
  public static void hatchetNumber(JsonGenerator json, String name, double value)
      throws IOException {
    json.writeFieldName(name);
    if (Double.isNaN(value)) {
      json.writeNull();
    } else if (Double.isInfinite(value)) {
      json.writeNumber(value > 0 ? "1e999" : "-1e999");
    } else {
      json.writeNumber(value);
    }
  }

  private static final class RowPerLine extends MinimalPrettyPrinter {
    @Override
    public void writeObjectEntrySeparator(JsonGenerator json) throws IOException {
      json.writeRaw(',');
      if (json.getOutputContext().getNestingDepth() == 1) {
        json.writeRaw('\n');
      }
    }

    @Override
    public void writeStartObject(JsonGenerator json) throws IOException {
      JsonStreamContext around = json.getOutputContext().getParent();
      json.writeRaw(around.inArray() && around.getNestingDepth() <= 2 ? "\n{" : "{");
    }
  }
}
