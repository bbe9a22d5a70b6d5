package io.rankgrove.server.routes;

import static java.util.stream.Collectors.toSet;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.json.AlertList;
import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Lists the alerts. */
public final class AlertRoutes implements Routes {

  private static final String PATH = "/api/v1/alerts";
  private static final int DEFAULT_COUNT = 1_000;
  private static final int LISTINGS_AT_ONCE = 8;

  private static final Option<String> JOB =
      Option.text(
          "job", "NAME", "Only those of this job: its latest run, or with NAME@* all its runs.");
  private static final Option<Boolean> OPEN =
      Option.flag("open", "Only those that have not ended.");
  private static final Option<Integer> LAST =
      Option.integer("last", 1, 10_000, "How many at most, up to 10,000 (default: 1,000).");
  private static final List<Option<?>> OPTIONS = List.of(JOB, OPEN, LAST);

  /** Not the queries' gate, so that alerts do not wait behind long queries. */
  private final Capacity listings =
      new Capacity(LISTINGS_AT_ONCE, "the server is slow to list alerts; ask again soon");

  private final Backend backend;

  public AlertRoutes(Backend backend) {
    this.backend = backend;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get(PATH, this::list);
  }

  @Override
  public void describe(OpenApiDocument document) throws IOException {
    Routes.super.describe(document);
    document.addOptions(PATH, "get", OPTIONS);
  }

  private void list(Context request) {
    Arguments given = Requests.arguments(request, OPTIONS);
    Replies.after(request, () -> listings.run(() -> request.json(latest(given))));
  }

  private AlertList latest(Arguments given) throws InterruptedException {
    Optional<Set<String>> jobs = given.get(JOB).map(this::meantBy);
    boolean onlyOpen = given.get(OPEN).orElse(false);
    Predicate<Alert> wanted =
        alert ->
            (alert.isOpen() || !onlyOpen) && jobs.map(it -> it.contains(alert.job())).orElse(true);
    List<Alert> alerts = backend.cluster().alerts(wanted, given.get(LAST).orElse(DEFAULT_COUNT));
    Map<String, String> names = alerts.isEmpty() ? Map.of() : backend.jobs().newNames();
    return new AlertList(
        alerts.stream()
            .map(alert -> AlertList.Entry.of(alert, names.getOrDefault(alert.job(), alert.job())))
            .toList());
  }

  /** A misspelt name is refused, since no alerts would say that the job is well. */
  private Set<String> meantBy(String text) {
    return new JobFinder(backend.jobs())
        .required(text).stream().map(JobStatus::sentAs).collect(toSet());
  }
}
