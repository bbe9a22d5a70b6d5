package io.rankgrove.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** What a job of the shared service holds, in a form that is short to compare. */
final class Totals {
  private Totals() {}

  /** A metric's sum over the roots of each rank. */
  static Map<Integer, Double> byRank(String job, String metric) throws IOException {
    Map<Integer, Double> totals = new TreeMap<>();
    for (JsonNode row : rows("job:" + job)) {
      if (row.get("path").size() == 1) {
        totals.merge(row.path("rank").asInt(), row.at("/values/" + metric).asDouble(), Double::sum);
      }
    }
    return totals;
  }

  static JsonNode rows(Object source) throws IOException {
    String frame = SharedService.rankgrove("show", source, "--format", "json").succeeded().out();
    return new ObjectMapper().readTree(frame).get("rows");
  }
}
