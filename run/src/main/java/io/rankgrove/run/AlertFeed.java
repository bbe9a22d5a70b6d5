package io.rankgrove.run;

import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.AlertNews;
import io.rankgrove.remote.AlertsClient;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.RefusedException;
import io.rankgrove.server.json.AlertList;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Tells of the alerts of the command's jobs while it runs, on a thread of its own. */
record AlertFeed(
    ApiClient server, List<String> jobs, BooleanSupplier isCommandOver, Messages messages) {

  private static final Duration INTERVAL = Duration.ofSeconds(2);

  /** Of all the server's jobs, so that a command with many jobs asks only once. */
  private static final AlertsClient LATEST = new AlertsClient(null, false, 100);

  void start() {
    Thread thread = new Thread(this::follow, "rankgrove-alert-feed");
    thread.setDaemon(true);
    thread.start();
  }

  private void follow() {
    long startedMs = System.currentTimeMillis();
    AlertNews news = new AlertNews();
    try {
      while (!isCommandOver.getAsBoolean()) {
        Thread.sleep(INTERVAL.toMillis());
        for (AlertList.Entry alert : news.in(ofOwnJobs())) {
          Long untilMs = alert.untilMs();
          // A run that is continued has the alerts of its earlier launches.
          if (!isCommandOver.getAsBoolean() && (untilMs == null || untilMs >= startedMs)) {
            messages.say("alert: " + AlertNews.describe(alert));
          }
        }
      }
    } catch (RefusedException e) {
      // The token can only send, or the server is of a release without alerts.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private List<AlertList.Entry> ofOwnJobs() throws InterruptedException {
    try {
      return LATEST.ask(server).stream().filter(alert -> jobs.contains(alert.sentAs())).toList();
    } catch (OperationFailedException e) {
      // The feed of fragments tells of a server that is away.
      return List.of();
    }
  }
}
