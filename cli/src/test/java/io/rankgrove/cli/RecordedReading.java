package io.rankgrove.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns Hatchet's recorded reading of a tree into a file that the {@code hatchet} reader opens. */
final class RecordedReading {
  private final ObjectNode file = JsonNodeFactory.instance.objectNode();
  private final ObjectNode nodes = file.putArray("graph").addObject();
  private final Map<List<String>, String> ids = new HashMap<>();

  private RecordedReading() {}

  static JsonNode asHatchetFile(JsonNode recorded) {
    RecordedReading reading = new RecordedReading();
    reading.file.set("inclusive_metrics", recorded.required("inclusive"));
    reading.file.set("exclusive_metrics", recorded.required("exclusive"));
    for (JsonNode row : recorded.required("rows")) {
      List<String> path = row.required("path").valueStream().map(JsonNode::asText).toList();
      ObjectNode written = reading.file.withArrayProperty("dataframe").addObject();
      written.put("node", reading.id(path)).set("rank", row.required("rank"));
      row.required("values").forEachEntry(written::set);
    }
    return reading.file;
  }

  private String id(List<String> path) {
    String id = "";
    for (int depth = 0; depth < path.size(); depth++) {
      String parent = id;
      id = ids.computeIfAbsent(path.subList(0, depth + 1), unused -> "" + ids.size());
      if (!nodes.has(id)) {
        nodes.putObject(id).putObject("data").put("name", path.get(depth));
        if (depth > 0) {
          nodes.withObjectProperty(parent).withArrayProperty("children").add(id);
        }
      }
    }
    return id;
  }
}
