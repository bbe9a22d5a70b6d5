package io.rankgrove.readers.internal.jfr;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The types of a chunk's events and constants. Its metadata event holds a table of texts, and a
 * tree of elements like XML's, each with its name, its attributes and the count of its children.
 */
final class Types {
  /** The values of the annotation {@code Timespan}. Without one, a span of time is in ticks. */
  private static final Map<String, Double> UNITS_PER_SECOND =
      Map.of("NANOSECONDS", 1e9, "MICROSECONDS", 1e6, "MILLISECONDS", 1e3, "SECONDS", 1.0);

  /** A primitive one has no fields. Types are compared by identity. */
  static final class Type {
    final String name;
    final List<Field> fields = new ArrayList<>();
    final Map<String, Integer> positions = new HashMap<>();

    Type(String name) {
      this.name = name;
    }
  }

  static final class Field {
    final long type;
    final boolean isPooled;
    final boolean isArray;
    double unitsPerSecond = Double.NaN;

    Field(long type, boolean isPooled, boolean isArray) {
      this.type = type;
      this.isPooled = isPooled;
      this.isArray = isArray;
    }
  }

  private final Map<Long, Type> byId = new HashMap<>();
  private final Map<String, Type> byName = new HashMap<>();
  private final List<String> texts = new ArrayList<>();
  private final ChunkCursor in;

  /** An element whose children are still to come, with the type or field that it is. */
  private record Open(int children, @Nullable Object declared) {}

  /** Reads what follows the event's type. */
  Types(ChunkCursor event) {
    in = event;
    in.number();
    in.number();
    in.number();
    for (int left = in.count(); left > 0; left--) {
      texts.add(requireNonNullElse(in.text(in.nextByte()), ""));
    }
    Deque<Open> open = new ArrayDeque<>(List.of(new Open(1, null)));
    while (!open.isEmpty()) {
      Open parent = open.pop();
      if (parent.children > 0) {
        open.push(new Open(parent.children - 1, parent.declared));
        Object declared = readElement(parent.declared);
        open.push(new Open(in.count(), declared));
      }
    }
  }

  @Nullable Type withId(long id) {
    return byId.get(id);
  }

  @Nullable Type named(String name) {
    return byName.get(name);
  }

  private @Nullable Object readElement(@Nullable Object parent) {
    String element = text();
    Map<String, String> attributes = new HashMap<>();
    for (int left = in.count(); left > 0; left--) {
      attributes.put(text(), text());
    }
    String name = attributes.getOrDefault("name", "");
    if (element.equals("class")) {
      Type type = new Type(name);
      byId.put(id(attributes.get("id")), type);
      byName.put(name, type);
      return type;
    }
    if (element.equals("field") && parent instanceof Type owner) {
      Field field =
          new Field(
              id(attributes.get("class")),
              "true".equals(attributes.get("constantPool")),
              "1".equals(attributes.get("dimension")));
      owner.positions.put(name, owner.fields.size());
      owner.fields.add(field);
      return field;
    }
    if (parent instanceof Field field) {
      String value = attributes.getOrDefault("value", "");
      field.unitsPerSecond = UNITS_PER_SECOND.getOrDefault(value, field.unitsPerSecond);
    }
    return null;
  }

  private String text() {
    long index = in.number();
    if (index < 0 || index >= texts.size()) {
      throw in.corrupt("its metadata has no text " + index);
    }
    return texts.get((int) index);
  }

  private long id(@Nullable String text) {
    if (text == null || !text.matches("\\d{1,18}")) {
      throw in.corrupt("a type in its metadata has no id");
    }
    return Long.parseLong(text);
  }
}
