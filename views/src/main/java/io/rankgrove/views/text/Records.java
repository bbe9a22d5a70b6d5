package io.rankgrove.views.text;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rankgrove.model.BadInputException;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.parquet.ParquetFile;
import io.rankgrove.views.parquet.ParquetType;
import io.rankgrove.views.parquet.TableColumn;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Rows with named fields, written as a JSON array, CSV or Parquet. A field is null, a boolean, a
 * number, text, a {@link CallPath}, or a list of numbers or texts. The methods that name a field's
 * type are for rows that go to Parquet, where a column needs one even without values.
 */
public final class Records<R> {
  private static final int FIELD_BYTES = 32;

  private final List<R> rows;
  private final Map<String, Function<R, ? extends @Nullable Object>> fields = new LinkedHashMap<>();

  private final Map<String, Declared> types = new HashMap<>();

  private record Declared(ParquetType type, boolean holdsLists) {
    static final Declared NOTHING = new Declared(ParquetType.NULL, false);
  }

  /** The names from a root down. */
  public record CallPath(List<String> names) {}

  public Records(List<R> rows) {
    this.rows = rows;
  }

  public Records<R> field(String name, Function<R, ? extends @Nullable Object> value) {
    fields.put(name, value);
    return this;
  }

  public Records<R> flag(String name, Function<R, ? extends @Nullable Object> value) {
    return typed(name, ParquetType.BOOLEAN, false, value);
  }

  public Records<R> whole(String name, Function<R, ? extends @Nullable Object> value) {
    return typed(name, ParquetType.WHOLE, false, value);
  }

  public Records<R> real(String name, Function<R, ? extends @Nullable Object> value) {
    return typed(name, ParquetType.REAL, false, value);
  }

  public Records<R> text(String name, Function<R, ? extends @Nullable Object> value) {
    return typed(name, ParquetType.TEXT, false, value);
  }

  public Records<R> wholes(String name, Function<R, ? extends @Nullable Object> value) {
    return typed(name, ParquetType.WHOLE, true, value);
  }

  public Records<R> reals(String name, Function<R, ? extends @Nullable Object> value) {
    return typed(name, ParquetType.REAL, true, value);
  }

  public Records<R> texts(String name, Function<R, ? extends @Nullable Object> value) {
    return typed(name, ParquetType.TEXT, true, value);
  }

  private Records<R> typed(
      String name,
      ParquetType type,
      boolean holdsLists,
      Function<R, ? extends @Nullable Object> value) {
    types.put(name, new Declared(type, holdsLists));
    return field(name, value);
  }

  /** Keeps these fields, or all if none is named. */
  public Records<R> only(List<String> names) {
    for (String name : names) {
      if (!fields.containsKey(name)) {
        throw new BadInputException(
            "there is no field '%s'; there are: %s"
                .formatted(name, String.join(", ", fields.keySet())));
      }
    }
    fields.keySet().removeIf(name -> !names.isEmpty() && !names.contains(name));
    return this;
  }

  public boolean has(String field) {
    return fields.containsKey(field);
  }

  /** Without the names on call paths, which {@link #pathBytes} estimates. */
  public long estimateBytes() {
    return (long) rows.size() * fields.size() * FIELD_BYTES;
  }

  /**
   * About how long these paths are when written out. A parent has a lower id, or a negative one for
   * none.
   */
  public static long pathBytes(int[] ids, IntUnaryOperator parents, IntFunction<String> names) {
    long[] bytes = new long[Arrays.stream(ids).max().orElse(-1) + 1];
    for (int id = 0; id < bytes.length; id++) {
      int parent = parents.applyAsInt(id);
      bytes[id] = (parent < 0 ? 0 : bytes[parent]) + names.apply(id).length() + " > ".length();
    }
    return Arrays.stream(ids).mapToLong(id -> bytes[id]).sum();
  }

  /** Writes records, or a map whose values are fields, maps of them, or records. */
  public static void writeJson(Object document, OutputStream out) throws IOException {
    try (JsonGenerator json = JsonOutput.open(out)) {
      write(document, json);
      json.writeRaw('\n');
    }
  }

  /** These rows in a flat format, or as JSON the document that holds them. */
  public Answer report(
      ReportFormat format,
      Map<String, ? extends @Nullable Object> document,
      List<String> warnings,
      long pathBytes) {
    return format.forPrograms(
        estimateBytes() + pathBytes, warnings, () -> this, out -> writeJson(document, out));
  }

  public void writeCsv(OutputStream stream) throws IOException {
    Writer out = Text.writer(stream);
    out.append(String.join(",", fields.keySet())).append('\n');
    for (R row : rows) {
      StringJoiner line = new StringJoiner(",", "", "\n");
      fields.values().forEach(field -> line.add(csv(field.apply(row))));
      out.append(line.toString());
    }
    out.flush();
  }

  public void writeParquet(OutputStream out) throws IOException {
    List<TableColumn> table = new ArrayList<>();
    fields.forEach(
        (name, field) -> {
          Declared is = types.getOrDefault(name, Declared.NOTHING);
          table.add(
              new TableColumn(
                  name, is.type, is.holdsLists, row -> cell(field.apply(rows.get(row)))));
        });
    ParquetFile.write(table, rows.size(), Map.of(), out);
  }

  private static @Nullable Object cell(@Nullable Object value) {
    if (value instanceof Double number) {
      return finiteOrMissing(number);
    }
    if (value instanceof double[] numbers) {
      return Arrays.stream(numbers).map(Records::finiteOrMissing).boxed().toList();
    }
    if (value instanceof int[] numbers) {
      return Arrays.stream(numbers).boxed().toList();
    }
    return value instanceof CallPath path ? String.join(" > ", path.names) : value;
  }

  /** As in CSV and JSON, an infinity is no value. */
  private static double finiteOrMissing(double number) {
    return Double.isFinite(number) ? number : Double.NaN;
  }

  private static String csv(@Nullable Object value) {
    if (value instanceof Double number) {
      return Double.isFinite(number) ? Text.exact(number) : "";
    }
    if (value instanceof double[] numbers) {
      return Arrays.stream(numbers)
          .mapToObj(number -> Double.isFinite(number) ? Text.exact(number) : "-")
          .collect(Collectors.joining(" "));
    }
    if (value instanceof CallPath path) {
      return Text.csvField(String.join(" > ", path.names));
    }
    if (value instanceof List<?> list) {
      return Text.csvField(list.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    }
    return value == null ? "" : Text.csvField(value.toString());
  }

  private void writeRows(JsonGenerator json) throws IOException {
    json.writeStartArray();
    for (R row : rows) {
      json.writeStartObject();
      for (var field : fields.entrySet()) {
        json.writeFieldName(field.getKey());
        write(field.getValue().apply(row), json);
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  /** Writes a field, a map of them, or records. */
  public static void write(@Nullable Object value, JsonGenerator json) throws IOException {
    if (value instanceof String text) {
      json.writeString(text);
    } else if (value instanceof Double number && Double.isFinite(number)) {
      json.writeNumber(number.doubleValue());
    } else if (value instanceof Integer number) {
      json.writeNumber(number.intValue());
    } else if (value instanceof Records<?> records) {
      records.writeRows(json);
    } else if (value instanceof CallPath path) {
      json.writeStartArray();
      for (String name : path.names) {
        json.writeString(name);
      }
      json.writeEndArray();
    } else if (value instanceof double[] numbers) {
      json.writeStartArray();
      for (double number : numbers) {
        if (Double.isFinite(number)) {
          json.writeNumber(number);
        } else {
          json.writeNull();
        }
      }
      json.writeEndArray();
    } else if (value instanceof int[] numbers) {
      json.writeArray(numbers, 0, numbers.length);
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        write(item, json);
      }
      json.writeEndArray();
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(entry.getKey().toString());
        write(entry.getValue(), json);
      }
      json.writeEndObject();
    } else {
      json.writeObject(value instanceof Double ? null : value);
    }
  }
}
