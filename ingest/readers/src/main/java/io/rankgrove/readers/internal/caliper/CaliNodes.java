package io.rankgrove.readers.internal.caliper;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.RunMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The context tree of a {@code .cali} stream, whose nodes are attributes, regions and labels. */
final class CaliNodes {
  private static final String NAME = "cali.attribute.name";
  private static final String TYPE = "cali.attribute.type";
  private static final String PROPERTIES = "cali.attribute.prop";

  /** Streams leave out the nodes with the ids 0 to 11: these types, and the three attributes. */
  private static final List<String> BUILT_IN =
      List.of(
          "usr",
          "int",
          "uint",
          "string",
          "addr",
          "double",
          "bool",
          "type",
          NAME,
          TYPE,
          PROPERTIES,
          "ptr");

  /** Each node has a copy of its ancestors' texts, so their number must be bounded. */
  private static final int MOST_TEXTS = 64;

  private final SnapshotHandler receiver;
  private final Map<String, Entry> entries = new HashMap<>();
  private final Map<String, Attribute> attributes = new HashMap<>();

  /** A node, with what it and its ancestors say together. */
  static final class Entry {
    final @Nullable Entry parent;
    final Attribute attribute;
    final String data;
    int region = Shape.ROOT;
    int function = Shape.ROOT;
    Map<String, String> texts = Map.of();

    private Entry(@Nullable Entry parent, Attribute attribute, String data) {
      this.parent = parent;
      this.attribute = attribute;
      this.data = data;
      if (parent != null) {
        region = parent.region;
        function = parent.function;
        texts = parent.texts;
      }
    }

    /** Itself and its ancestors, innermost first. */
    Stream<Entry> chain() {
      return Stream.iterate(this, Objects::nonNull, entry -> entry.parent);
    }
  }

  CaliNodes(SnapshotHandler receiver) {
    this.receiver = receiver;
    Attribute type = Attribute.of(TYPE, "type", 0, Map.of());
    for (int id = 0; id < BUILT_IN.size(); id++) {
      String data = BUILT_IN.get(id);
      if (data.startsWith("cali.")) {
        attributes.put(String.valueOf(id), Attribute.of(data, "string", 0, Map.of()));
      } else {
        add(String.valueOf(id), type, data, null);
      }
    }
  }

  void add(CaliLine line) {
    Entry parent = line.all("parent").isEmpty() ? null : entry(line.one("parent"));
    add(line.one("id"), attribute(line.one("attr")), line.one("data"), parent);
  }

  Entry entry(String id) {
    return defined(entries.get(id), "node", id);
  }

  Attribute attribute(String id) {
    return defined(attributes.get(id), "attribute", id);
  }

  private void add(String id, Attribute attribute, String data, @Nullable Entry parent) {
    Entry entry = new Entry(parent, attribute, data);
    entries.put(id, entry);
    if (attribute.name().equals(NAME)) {
      Attribute declared =
          Attribute.of(
              data,
              entry.texts.getOrDefault(TYPE, ""),
              RunMetadata.count(entry.texts, PROPERTIES).orElse(0),
              entry.texts);
      attributes.put(id, declared);
      receiver.declare(declared);
    } else if (attribute.isRegion()) {
      entry.region = receiver.child(entry.region, data);
    } else if (attribute.name().equals(Attribute.CALL_PATH)) {
      entry.function = receiver.child(entry.function, data);
    } else if (isText(attribute) && entry.texts.size() < MOST_TEXTS) {
      Map<String, String> more = new HashMap<>(entry.texts);
      more.put(attribute.name(), data);
      entry.texts = Map.copyOf(more);
    }
  }

  static boolean isText(Attribute attribute) {
    return attribute.isPlace() || !(attribute.isGlobal() || attribute.isHidden());
  }

  private static <T> T defined(@Nullable T found, String kind, String id) {
    if (found == null) {
      throw new BadInputException(
          "it refers to the %s '%.40s', which no earlier line defines".formatted(kind, id));
    }
    return found;
  }
}
