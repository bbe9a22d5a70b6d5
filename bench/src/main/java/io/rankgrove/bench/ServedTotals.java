package io.rankgrove.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.Metric;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import java.util.HashMap;
import java.util.Map;

/** Checks a job's totals over HTTP, for a server in another process. */
final class ServedTotals {
  private ServedTotals() {}

  /** Throws unless the server holds just what a workload of one job with one tree has made. */
  static void check(ApiClient api, Workload sent) throws InterruptedException {
    Map<String, Map<String, Double>> totals = new HashMap<>();
    for (Metric metric : sent.metrics()) {
      String query = "/frame?format=compact&collapse=all&metric=" + metric.name();
      JsonNode tree =
          JobsClient.read(api.get(ApiClient.jobPath(Workload.JOB) + query), JsonNode.class);
      totals.put(metric.name(), totalsByLabel(tree, metric.name()));
    }
    sent.check(0, metric -> totals.getOrDefault(metric, Map.of()), 0);
  }

  private static Map<String, Double> totalsByLabel(JsonNode tree, String metric) {
    Map<String, Double> totals = new HashMap<>();
    for (JsonNode column : tree.path("columns")) {
      if (column.path("name").asText().equals(metric)) {
        for (int node = 0; node < tree.path("names").size(); node++) {
          totals.put(
              tree.path("labels").path(tree.path("names").path(node).asInt()).asText(),
              column.path("values").path(node).asDouble(Double.NaN));
        }
      }
    }
    return totals;
  }
}
