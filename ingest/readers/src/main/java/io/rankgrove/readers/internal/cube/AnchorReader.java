package io.rankgrove.readers.internal.cube;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.Xml;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.stream.XMLStreamException;

/** Reads {@code anchor.xml}. Metrics, call paths and the system all nest to any depth. */
final class AnchorReader {
  private final Xml xml;
  private final Limits limits;
  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final List<Anchor.Definition> metrics = new ArrayList<>();
  private final Map<Integer, Region> regions = new HashMap<>();
  private final List<CallPath> paths = new ArrayList<>();
  private final SystemTree system = new SystemTree();

  private record Region(String name, Map<String, String> annotations) {}

  private record CallPath(int parent, Region region, Map<String, String> parameters) {}

  private AnchorReader(Xml xml, Limits limits) {
    this.xml = xml;
    this.limits = limits;
  }

  static Anchor read(Xml xml, Limits limits) throws XMLStreamException {
    return new AnchorReader(xml, limits).read();
  }

  private Anchor read() throws XMLStreamException {
    xml.expectRoot("cube");
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "attr" -> {
          attributes.put(xml.attribute("key"), xml.attribute("value"));
          xml.skip();
        }
        case "metrics" -> readMetrics();
        case "program" -> readProgram();
        case "system" -> system.read(xml);
        default -> xml.skip();
      }
    }
    return new Anchor(attributes, metrics, tree(), system.locations());
  }

  private void readMetrics() throws XMLStreamException {
    record Open(int id, boolean inclusive, Map<String, String> texts) {}
    Deque<Open> open = new ArrayDeque<>();
    while (true) {
      if (!xml.nextChild()) {
        Open metric = open.poll();
        if (metric == null) {
          return;
        }
        metrics.add(
            new Anchor.Definition(
                metric.id,
                metric.texts.getOrDefault("uniq_name", ""),
                metric.texts.getOrDefault("uom", ""),
                metric.texts.getOrDefault("dtype", ""),
                metric.inclusive));
        limits.check(Limit.METRICS, metrics.size(), "the metric count");
      } else if (xml.name().equals("metric")) {
        boolean inclusive = xml.attribute("type").equals("INCLUSIVE");
        open.push(new Open(xml.number("id"), inclusive, new HashMap<>()));
      } else if (!open.isEmpty() && xml.name().matches("uniq_name|uom|dtype")) {
        open.element().texts.put(xml.name(), xml.text());
      } else {
        xml.skip();
      }
    }
  }

  private void readProgram() throws XMLStreamException {
    Deque<Integer> open = new ArrayDeque<>();
    while (true) {
      if (!xml.nextChild()) {
        if (open.poll() == null) {
          return;
        }
      } else if (xml.name().equals("region")) {
        regions.put(xml.number("id"), readRegion());
      } else if (xml.name().equals("cnode")) {
        Region callee = regions.get(xml.number("calleeId"));
        if (callee == null) {
          throw new BadInputException("no region has the id " + xml.number("calleeId"));
        }
        paths.add(
            new CallPath(open.isEmpty() ? Shape.ROOT : open.element(), callee, new TreeMap<>()));
        open.push(paths.size() - 1);
        limits.check(Limit.NODES, paths.size(), "the node count so far");
        limits.check(Limit.DEPTH, open.size(), "the depth reached so far");
      } else {
        if (xml.name().equals("parameter") && !open.isEmpty()) {
          Map<String, String> parameters = paths.get(open.element()).parameters;
          parameters.put(xml.attribute("parkey"), xml.attribute("parvalue"));
        }
        xml.skip();
      }
    }
  }

  /** The file and line stay out of a path's identity, so that two builds can be compared. */
  private Region readRegion() throws XMLStreamException {
    Map<String, String> annotations = new HashMap<>();
    // Without a line, the module is a group such as MPI.
    if (!xml.attribute("begin").equals("-1")) {
      annotations.put("file", xml.attribute("mod"));
      annotations.put("line", xml.attribute("begin"));
    }
    String name = "";
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "name" -> name = xml.text();
        case "paradigm", "role" -> annotations.put(xml.name(), xml.text());
        default -> xml.skip();
      }
    }
    annotations.values().removeIf(String::isEmpty);
    return new Region(name, Map.copyOf(annotations));
  }

  private Shape tree() {
    Shape.Builder tree = Shape.builder();
    for (CallPath path : paths) {
      String label = path.region.name + (path.parameters.isEmpty() ? "" : " " + path.parameters);
      tree.add(path.parent, label, Map.of(), path.region.annotations);
    }
    return tree.build();
  }
}
