package io.rankgrove.readers.internal.timemory;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Small JSON values as maps, lists, strings, numbers and booleans. An {@code ObjectMapper} would do
 * the same, but loading one takes longer than reading a small profile.
 */
public final class SmallJson {
  private static final JsonFactory FACTORY = new JsonFactory();

  /** Bounds the recursion. timemory's headers and values nest three levels at most. */
  static final int MAX_LEVELS = 8;

  private SmallJson() {}

  static Object read(JsonParser parser) throws IOException {
    return read(parser, 0);
  }

  static Object parse(String json) throws IOException {
    try (JsonParser parser = FACTORY.createParser(json)) {
      parser.nextToken();
      return read(parser);
    }
  }

  public static void write(JsonGenerator json, Object value) throws IOException {
    if (value instanceof Map<?, ?> fields) {
      json.writeStartObject();
      for (Map.Entry<?, ?> field : fields.entrySet()) {
        json.writeFieldName(field.getKey().toString());
        write(json, field.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        write(json, item);
      }
      json.writeEndArray();
    } else {
      json.writeObject(value);
    }
  }

  static String print(Object value) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      write(json, value);
    }
    return text.toString();
  }

  /** The items of a list or a pair, or a single value as one item. */
  static List<?> items(@Nullable Object value) {
    if (value instanceof Map<?, ?> fields) {
      return List.copyOf(fields.values());
    }
    if (value instanceof List<?> items) {
      return items;
    }
    return value == null ? List.of() : List.of(value);
  }

  static void checkLevel(JsonParser parser, int level) throws IOException {
    if (level > MAX_LEVELS) {
      throw Json.problem(parser, "this value nests deeper than any that timemory writes");
    }
  }

  private static Object read(JsonParser parser, int level) throws IOException {
    checkLevel(parser, level);
    if (parser.isExpectedStartObjectToken()) {
      Map<String, Object> fields = new LinkedHashMap<>();
      while (Json.nextField(parser)) {
        fields.put(parser.currentName(), read(parser, level + 1));
      }
      return fields;
    }
    if (parser.isExpectedStartArrayToken()) {
      List<Object> items = new ArrayList<>();
      while (Json.nextItem(parser)) {
        items.add(read(parser, level + 1));
      }
      return items;
    }
    JsonToken token = parser.currentToken();
    if (token == null || token == JsonToken.VALUE_NULL) {
      return "";
    }
    if (token.isBoolean()) {
      return parser.getBooleanValue();
    }
    return token.isNumeric() ? parser.getNumberValue() : parser.getText();
  }
}
