package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.server.backend.ClusterAccess;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.server.json.RejectionList;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Lists the records that were not merged. */
public final class RejectionRoutes implements Routes {
  private static final int DEFAULT_COUNT = 100;
  private static final String PATH = "/api/v1/rejections";
  private static final Option<String> JOB =
      Option.of(
          "job", "NAME", "Only those of this job, or of any run of this name.", OptionValue::text);
  private static final Option<Integer> LAST =
      Option.integer("last", 1, 10_000, "How many at most, up to 10,000 (default: 100).");

  private final ClusterAccess cluster;
  private final Jobs jobs;
  private final QueryGate gate;

  public RejectionRoutes(ClusterAccess cluster, Jobs jobs, QueryGate gate) {
    this.gate = gate;
    this.jobs = jobs;
    this.cluster = cluster;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get(PATH, this::list);
  }

  @Override
  public void describe(OpenApiDocument document) throws IOException {
    Routes.super.describe(document);
    document.addOptions(PATH, "get", List.of(JOB, LAST));
  }

  private void list(Context request) {
    Arguments given = Requests.arguments(request, List.of(JOB, LAST));
    Replies.after(request, () -> gate.run(() -> request.json(latest(given))));
  }

  private RejectionList latest(Arguments given) {
    Predicate<String> wanted = given.get(JOB).map(this::meantBy).orElse(job -> true);
    return RejectionList.of(
        cluster.rejections(
            rejection -> wanted.test(rejection.job()), given.get(LAST).orElse(DEFAULT_COUNT)));
  }

  /** Rejections outlive their jobs, so the jobs are asked only where names are not enough. */
  private Predicate<String> meantBy(String text) {
    JobSelector selector = new JobSelector(text, List.of());
    List<String> selected =
        JobSelector.needsMoreThanNames(text)
            ? selector.selectEveryRun(
                new JobFinder(jobs)
                    .list(selector.prefix()).stream().map(JobSelector.Candidate::of).toList())
            : List.of();
    Predicate<String> meant = job -> selected.contains(job) || JobSelector.isAmongRuns(text, job);
    Map<String, String> names = jobs.newNames();
    return meant.or(sentAs -> names.containsKey(sentAs) && meant.test(names.get(sentAs)));
  }
}
