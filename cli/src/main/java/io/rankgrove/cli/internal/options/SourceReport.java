package io.rankgrove.cli.internal.options;

import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.remote.ApiClient;
import io.rankgrove.cli.internal.remote.Reply;
import io.rankgrove.cli.internal.remote.ServerQuery;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.source.Sources;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/**
 * The mixin of a command that prints a report on one source: worked out here for a file, and by the
 * server for a job.
 */
public final class SourceReport {
  @Parameters(
      paramLabel = "SOURCE",
      description = "job:NAME, a file, a directory of them, or - for standard input.")
  private String source;

  @Mixin private OutputOption output;
  @Mixin private ServerOption server;
  @Mixin private ProfileOptions profiles;

  public OutputOption output() {
    return output;
  }

  public Limits limits() {
    return profiles.limits();
  }

  /**
   * Answers and prints.
   *
   * @param route what follows a job's path in the API
   * @param colored whether the report has escape codes that are meant for the terminal
   */
  public void print(
      String route,
      List<Map.Entry<String, String>> parameters,
      Function<JobData, Answer> answer,
      boolean colored,
      Terminal terminal)
      throws IOException, InterruptedException {
    output.requireApartFrom(List.of(source));
    Optional<String> job = Sources.jobName(source);
    if (job.isPresent()) {
      try (Reply reply =
          new ServerQuery(server, profiles, terminal)
              .ask(ApiClient.jobPath(job.get()) + route, parameters)) {
        output.deliver(reply::copyTo, colored, terminal);
      }
    } else {
      Answer report = answer.apply(new Sources(profiles.readOptions(), terminal::say).open(source));
      report.warnings().forEach(terminal::warn);
      output.deliver(report.body()::writeTo, colored, terminal);
    }
  }
}
