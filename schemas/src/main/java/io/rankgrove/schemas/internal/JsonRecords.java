package io.rankgrove.schemas.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns fragments and ranges that are written as JSON into records. JSON is never read as a
 * deletion, or a fragment that lacked every field but its job would erase that job. Avro's
 * JsonDecoder is not used, because it fills in no defaults. Our schemas bound the recursion.
 */
public final class JsonRecords {
  /** Python's json writes a bare NaN. */
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  private static final Map<Schema.Type, String> EXPECTED =
      Map.of(
          Schema.Type.RECORD, "an object",
          Schema.Type.MAP, "an object",
          Schema.Type.ARRAY, "an array",
          Schema.Type.BOOLEAN, "true or false",
          Schema.Type.INT, "a whole number of 32 bits",
          Schema.Type.LONG, "a signed whole number of 64 bits",
          Schema.Type.DOUBLE, "a number, or null for none");

  private final JsonParser json;

  /** Runs one record ahead, so that the record's type can be told from its field names. */
  private final JsonParser lookahead;

  private JsonRecords(JsonParser json, JsonParser lookahead) {
    this.json = json;
    this.lookahead = lookahead;
  }

  /** Whether it starts as an object or an array does. */
  public static boolean mayBeJson(byte[] text) {
    try (JsonParser json = JSON.createParser(text)) {
      JsonToken first = json.nextToken();
      return first != null && first.isStructStart();
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Reads objects, and arrays of them, that follow one another.
   *
   * @throws BadInputException naming the place
   */
  public static void read(byte[] text, Consumer<byte[]> records) {
    try (JsonParser json = JSON.createParser(text);
        JsonParser lookahead = JSON.createParser(text)) {
      new JsonRecords(json, lookahead).readAll(records);
    } catch (JsonProcessingException e) {
      // Removes Jackson's hints about its own settings, which users cannot change.
      String cause =
          e.getOriginalMessage().replaceAll("(?s) \\((for \\w+|start marker).*|: enable `.*", "");
      throw new BadInputException(place(e.getLocation()) + "this is not JSON: " + cause, e);
    } catch (IOException e) {
      throw new BadInputException("this is not JSON: " + e.getMessage(), e);
    }
  }

  private void readAll(Consumer<byte[]> records) throws IOException {
    for (JsonToken token; (token = json.nextToken()) != null; ) {
      lookahead.nextToken();
      if (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
        continue;
      }
      RecordType type = detectType();
      AvroWriter record = type.start();
      try {
        write(type.schema(), record);
        InputRecords.checkSize(record.toBytes());
      } catch (BadInputException e) {
        String path = json.getParsingContext().pathAsPointer().toString();
        throw new BadInputException(
            place(json.currentTokenLocation())
                + (path.isEmpty() ? "" : "at %.200s: ".formatted(path))
                + e.getMessage(),
            e);
      }
      records.accept(record.toBytes());
    }
  }

  /** The type whose schema has the most of the next object's field names. */
  private RecordType detectType() throws IOException {
    int[] matches = new int[RecordType.SENDABLE.size()];
    int best = 0;
    boolean isObject = lookahead.isExpectedStartObjectToken();
    while (isObject && lookahead.nextToken() == JsonToken.FIELD_NAME) {
      for (int i = 0; i < matches.length; i++) {
        RecordType type = RecordType.SENDABLE.get(i);
        matches[i] +=
            type.hasRank() && type.schema().getField(lookahead.currentName()) != null ? 1 : 0;
        best = matches[i] > matches[best] ? i : best;
      }
      lookahead.nextToken();
      lookahead.skipChildren();
    }
    return RecordType.SENDABLE.get(best);
  }

  private void write(Schema schema, AvroWriter out) throws IOException {
    if (!fits(schema)) {
      throw new BadInputException(
          "expected %s, not '%.100s'"
              .formatted(EXPECTED.getOrDefault(schema.getType(), "a string"), json.getText()));
    }
    switch (schema.getType()) {
      case RECORD -> writeRecord(schema, out);
      case ARRAY, MAP -> writeItems(schema, out);
      case BOOLEAN -> out.writeBoolean(json.getBooleanValue());
      case INT, LONG -> out.writeLong(json.getLongValue());
      case DOUBLE ->
          out.writeDouble(json.currentToken().isNumeric() ? json.getDoubleValue() : Double.NaN);
      case ENUM -> RecordBuilder.writeSymbol(schema, json.getText().toUpperCase(Locale.ROOT), out);
      default -> out.writeString(json.getText());
    }
  }

  private boolean fits(Schema schema) throws IOException {
    JsonToken token = json.currentToken();
    return switch (schema.getType()) {
      case RECORD, MAP -> token == JsonToken.START_OBJECT;
      case ARRAY -> token == JsonToken.START_ARRAY;
      case BOOLEAN -> token.isBoolean();
      case INT -> isWhole() && json.getLongValue() == (int) json.getLongValue();
      case LONG -> isWhole();
      case DOUBLE ->
          token.isNumeric()
              || token == JsonToken.VALUE_NULL
              || json.getText().equalsIgnoreCase("NaN");
      // A parameter such as a size is text that people write as a number.
      default -> token.isScalarValue() && token != JsonToken.VALUE_NULL;
    };
  }

  /** Data frames write 3 as 3.0, which is taken as long as no digit can have been rounded away. */
  private boolean isWhole() throws IOException {
    if (json.currentToken() == JsonToken.VALUE_NUMBER_FLOAT) {
      return json.getDoubleValue() % 1 == 0 && Math.ulp(json.getDoubleValue()) <= 1;
    }
    return json.currentToken() == JsonToken.VALUE_NUMBER_INT
        && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER;
  }

  private void writeRecord(Schema schema, AvroWriter out) throws IOException {
    RecordBuilder record = new RecordBuilder(schema);
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      Schema.Field field = record.field(json.currentName());
      if (json.nextToken() != JsonToken.VALUE_NULL) {
        write(field.schema(), record.start(field));
      }
    }
    record.writeTo(out);
  }

  private void writeItems(Schema schema, AvroWriter out) throws IOException {
    boolean isMap = schema.getType() == Schema.Type.MAP;
    AvroWriter items = new AvroWriter();
    int count = 0;
    for (; !json.nextToken().isStructEnd(); count++) {
      if (isMap) {
        items.writeString(json.currentName());
        json.nextToken();
      }
      write(isMap ? schema.getValueType() : schema.getElementType(), items);
      RecordBuilder.checkSize(items);
    }
    RecordBuilder.writeItems(count, items, out);
  }

  private static String place(@Nullable JsonLocation at) {
    return at == null ? "" : "line " + at.getLineNr() + ", column " + at.getColumnNr() + ": ";
  }
}
