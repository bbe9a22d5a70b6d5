package io.rankgrove.cli;

import static java.util.Objects.requireNonNull;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ReportOptions;
import io.rankgrove.cli.internal.options.SourceReport;
import io.rankgrove.views.option.Durations;
import io.rankgrove.views.ranks.RanksQuestion;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints the view across ranks: here for a file, and through the server for a job. */
@Command(
    name = "ranks",
    description = "Show how each call path is spread over the ranks, and which rank is slow.",
    customSynopsis = "rankgrove ranks SOURCE [OPTIONS]",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove ranks job:run1",
      "  rankgrove ranks job:run1 --path 'main > solve'",
      "  rankgrove ranks job:run1 --hot-path",
      "  rankgrove ranks job:run1 --where-now",
      "  rankgrove ranks wall.json --sort p99 --top 5 --format csv",
      "  rankgrove ranks wall.json --scaling weak-threaded --format json"
    })
final class RanksCommand implements Subcommand {
  private @Nullable CommandSpec command;

  @Mixin private SourceReport report;

  @Spec
  void declare(CommandSpec own) {
    ReportOptions.addTo(own, RanksQuestion.SETTINGS);
    command = own;
  }

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    List<Map.Entry<String, String>> parameters =
        ReportOptions.typed(requireNonNull(command)).stream()
            .map(RanksCommand::withTimeInSeconds)
            .toList();
    RanksQuestion request = new RanksQuestion(parameters);
    report.print("/ranks", parameters, request::answer, false, terminal);
    return ExitCode.SUCCESS;
  }

  /** Commands take times such as 5m, and the API takes seconds. */
  private static Map.Entry<String, String> withTimeInSeconds(Map.Entry<String, String> parameter) {
    if (!parameter.getKey().equals(RanksQuestion.STALE_AFTER.word())) {
      return parameter;
    }
    return Map.entry(
        parameter.getKey(), Durations.inSeconds(Durations.parse(parameter.getValue())));
  }
}
