package io.rankgrove.remote;

import io.rankgrove.server.json.AlertList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Asks a server for its alerts.
 *
 * @param job as a user names it; null for all jobs
 * @param count how many at most
 */
public record AlertsClient(@Nullable String job, boolean onlyOpen, int count) {

  /** The latest news first. */
  public List<AlertList.Entry> ask(ApiClient server) throws InterruptedException {
    List<Map.Entry<String, String>> query = new ArrayList<>();
    query.add(Map.entry("last", "" + count));
    query.add(Map.entry("open", "" + onlyOpen));
    if (job != null) {
      query.add(Map.entry("job", job));
    }
    return JobsClient.read(
            server.get(ApiClient.withQuery("/api/v1/alerts", query)), AlertList.class)
        .alerts();
  }
}
