package io.rankgrove.readers.internal.hpctoolkit;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.EqualSiblings;
import io.rankgrove.readers.internal.Xml;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** Reads {@code experiment.xml}: its tables, and then the tree of its first call path profile. */
final class ExperimentXml {
  private static final Pattern FIRST_LINE = Pattern.compile("\\d{1,9}");
  private static final String INCLUSIVE = " (I)";

  /** Each node's position by its id, which is its row in the metric-db files, from 1. */
  final SortedMap<Integer, Integer> positions = new TreeMap<>();

  final List<Stored> storedMetrics = new ArrayList<>();

  /** The inclusive metrics whose values the XML itself holds, by their ids. */
  final Map<String, Inline> inlineMetrics = new LinkedHashMap<>();

  final Shape.Builder tree = Shape.builder();
  String title = "";

  private final Xml xml;
  private final Limits limits;
  private final EqualSiblings siblings = new EqualSiblings();
  private final boolean wantsInlineValues;
  private final Map<String, Map<String, String>> tables = new HashMap<>();

  /** An inclusive metric in a column of the metric-db files whose names start so. */
  record Stored(String name, int column, String filePrefix) {}

  record Inline(String name, Map<Integer, Double> byPosition) {}

  /** An open element. Call sites and unnamed inlined code have their parent's position. */
  private record Open(int position, boolean isNode, int line, String file) {}

  ExperimentXml(Xml xml, Limits limits, boolean wantsInlineValues) throws XMLStreamException {
    this.xml = xml;
    this.limits = limits;
    this.wantsInlineValues = wantsInlineValues;
    xml.expectRoot("HPCToolkitExperiment");
    readTables();
    readTree();
  }

  private void readTables() throws XMLStreamException {
    for (int open = 1; open > 0; ) {
      if (!xml.nextChild()) {
        open--;
        continue;
      }
      open++;
      switch (xml.name()) {
        case "Header" -> title = xml.attribute("n");
        case "LoadModule", "File", "Procedure" ->
            tables
                .computeIfAbsent(xml.name(), unused -> new HashMap<>())
                .put(xml.attribute("i"), xml.attribute("n"));
        case "Metric", "MetricDB" -> readMetric();
        case "SecCallPathProfileData" -> {
          return;
        }
        default -> {}
      }
    }
    throw new BadInputException("the experiment has no call path profile");
  }

  private void readMetric() {
    String name = xml.attribute("n");
    if (name.endsWith(INCLUSIVE)) {
      name = name.substring(0, name.length() - INCLUSIVE.length());
    } else if (!xml.attribute("t").equals("inclusive")) {
      return;
    }
    if (xml.name().equals("MetricDB")) {
      int column = xml.number(xml.attribute("db-id").isEmpty() ? "i" : "db-id");
      storedMetrics.add(
          new Stored(name, column, xml.attribute("db-glob").replaceFirst("\\*.*", "")));
      limits.check(Limit.METRICS, storedMetrics.size(), "the metric count");
    } else if (wantsInlineValues
        && (name.endsWith(":Sum") || !xml.attribute("v").startsWith("derived"))) {
      inlineMetrics.put(xml.attribute("i"), new Inline(name, new HashMap<>()));
    }
  }

  private void readTree() throws XMLStreamException {
    Deque<Open> open = new ArrayDeque<>(List.of(new Open(Shape.ROOT, false, 0, "")));
    while (!open.isEmpty()) {
      if (!xml.nextChild()) {
        open.pop();
      } else if (xml.name().equals("M")) {
        readValue(open.element());
        xml.skip();
      } else {
        open.push(readScope(open.element()));
      }
    }
  }

  private Open readScope(Open parent) {
    Matcher first = FIRST_LINE.matcher(xml.attribute("l"));
    int line = first.lookingAt() ? Integer.parseInt(first.group()) : 0;
    String file = parent.file;
    if (!xml.attribute("f").isEmpty() && !xml.name().equals("C")) {
      file = lookUp("File", "f");
    }
    CallingContext context =
        switch (xml.name()) {
          case "PF", "Pr" -> procedure(parent.line, file, line);
          case "L" -> CallingContext.loop(file, line);
          case "S" -> CallingContext.statement(file, line);
          case "C" -> null;
          default -> throw new BadInputException("<" + xml.name() + "> is no part of a call tree");
        };
    if (context == null) {
      return new Open(parent.position, false, line, file);
    }
    int position =
        context.addTo(tree, parent.position, limits, node -> siblings.apart(parent.position, node));
    if (!wantsInlineValues && positions.put(xml.number("i"), position) != null) {
      throw new BadInputException("the id " + xml.number("i") + " occurs twice");
    }
    return new Open(position, true, line, file);
  }

  private @Nullable CallingContext procedure(int callLine, String file, int line) {
    String name = lookUp("Procedure", "n");
    if (name.isEmpty() && xml.name().equals("Pr")) {
      return null;
    }
    String label = callLine == 0 ? name : callLine + ":" + name;
    return CallingContext.function(label, file, line, lookUp("LoadModule", "lm"));
  }

  private void readValue(Open owner) {
    Inline metric = inlineMetrics.get(xml.attribute("n"));
    if (metric != null && owner.isNode) {
      try {
        metric.byPosition.put(owner.position, Double.valueOf(xml.attribute("v")));
      } catch (NumberFormatException e) {
        throw new BadInputException(
            "'v' of <M> must be a number, not '%.40s'".formatted(xml.attribute("v")), e);
      }
    }
  }

  /** An attribute holds an id in a table, or else the name itself. */
  private String lookUp(String table, String attribute) {
    String key = xml.attribute(attribute);
    return tables.getOrDefault(table, Map.of()).getOrDefault(key, key);
  }
}
