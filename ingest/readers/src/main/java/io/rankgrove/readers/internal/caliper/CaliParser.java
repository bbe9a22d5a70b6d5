package io.rankgrove.readers.internal.caliper;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.Decimals;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Lines;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Streams the records of a {@code .cali} file, and finds its globals, which come last. */
final class CaliParser {
  static final String RECORD = "__rec";

  private static final Set<String> NODE_FIELDS = Set.of(RECORD, "id", "attr", "data", "parent");
  private static final Set<String> SNAPSHOT_FIELDS = Set.of(RECORD, "ref", "attr", "data");

  private final SnapshotHandler receiver;
  private final CaliNodes nodes;
  private final Map<String, String> globals = new HashMap<>();
  private final Set<CaliNodes.Entry> globalEntries = new HashSet<>();
  private boolean hasGlobals;

  private CaliParser(SnapshotHandler receiver) {
    this.receiver = receiver;
    nodes = new CaliNodes(receiver);
  }

  /** Returns the globals. */
  static Map<String, String> read(Input input, SnapshotHandler receiver) throws IOException {
    CaliParser parser = new CaliParser(receiver);
    try (Lines lines = input.lines()) {
      for (String line = lines.next(); line != null; line = lines.next()) {
        if (!lines.isTerminated() && !line.startsWith(RECORD + "=globals")) {
          throw lines.problem(
              "the file ends within it; it was cut short or is still being written");
        }
        try {
          parser.read(line.strip());
        } catch (BadInputException e) {
          throw lines.problem(e);
        }
      }
      if (!parser.hasGlobals) {
        throw lines.problem(
            "the file ends without its 'globals' record; it was cut short or is still being written");
      }
    }
    return parser.globals;
  }

  private void read(String text) {
    if (text.startsWith(RECORD + "=ctx,") && !receiver.wantsRecords()) {
      return;
    }
    CaliLine line = new CaliLine(text);
    String kind = line.one(RECORD);
    line.expectOnly(kind.equals("node") ? NODE_FIELDS : SNAPSHOT_FIELDS);
    switch (kind) {
      case "node" -> nodes.add(line);
      case "ctx" -> receiver.add(snapshot(line));
      case "globals" -> readGlobals(line);
      default ->
          throw new BadInputException(
              "'%.40s' is no kind of record; the known ones are node, ctx and globals"
                  .formatted(kind));
    }
  }

  /** The process's regions are listed after the thread's, and lie around them. */
  private Snapshot snapshot(CaliLine line) {
    Snapshot record = new Snapshot();
    List<String> references = line.all("ref");
    for (int at = references.size() - 1; at >= 0; at--) {
      CaliNodes.Entry entry = nodes.entry(references.get(at));
      record.region = record.region == Shape.ROOT ? entry.region : nest(record.region, entry);
      record.function = entry.function == Shape.ROOT ? record.function : entry.function;
      record.texts.putAll(entry.texts);
    }
    forEachValue(
        line,
        (attribute, data) -> {
          if (attribute.isMeasured()) {
            record.numbers.putIfAbsent(attribute.name(), number(attribute, data));
          } else if (CaliNodes.isText(attribute)) {
            record.texts.put(attribute.name(), data);
          }
        });
    return record;
  }

  private int nest(int outer, CaliNodes.Entry inner) {
    if (inner.region == Shape.ROOT) {
      return outer;
    }
    Deque<String> labels = new ArrayDeque<>();
    inner
        .chain()
        .filter(entry -> entry.attribute.isNested() && !entry.attribute.isHidden())
        .forEach(entry -> labels.push(entry.data));
    int position = outer;
    for (String label : labels) {
      position = receiver.child(position, label);
    }
    return position;
  }

  /** Several values of one attribute are joined by slashes, as Caliper prints them. */
  private void readGlobals(CaliLine line) {
    hasGlobals = true;
    Map<String, Deque<String>> values = new HashMap<>();
    for (String id : line.all("ref")) {
      nodes
          .entry(id)
          .chain()
          .takeWhile(globalEntries::add)
          .forEach(
              entry ->
                  values
                      .computeIfAbsent(entry.attribute.name(), unused -> new ArrayDeque<>())
                      .push(entry.data));
    }
    values.forEach((name, all) -> globals.put(name, String.join("/", all)));
    forEachValue(line, (attribute, data) -> globals.put(attribute.name(), data));
  }

  private void forEachValue(CaliLine line, BiConsumer<Attribute, String> consumer) {
    List<String> ids = line.all("attr");
    List<String> data = line.all("data");
    if (ids.size() != data.size()) {
      throw new BadInputException(
          "it has " + ids.size() + " attributes but " + data.size() + " values");
    }
    for (int at = 0; at < ids.size(); at++) {
      consumer.accept(nodes.attribute(ids.get(at)), data.get(at));
    }
  }

  private static double number(Attribute attribute, String data) {
    return Decimals.parse(data)
        .orElseThrow(
            () ->
                new BadInputException(
                    "'%.80s' must be a number, not '%.40s'".formatted(attribute.name(), data)));
  }
}
