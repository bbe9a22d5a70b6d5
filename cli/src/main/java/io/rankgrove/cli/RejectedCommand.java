package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.cli.internal.options.TextOrJson;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.remote.Reply;
import io.rankgrove.server.json.RejectionList;
import io.rankgrove.views.text.TextTable;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "rejected",
    description = "List the latest records that were not merged, with their reasons.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {"  rankgrove rejected", "  rankgrove rejected --job run1 --last 5 --format json"})
final class RejectedCommand implements Subcommand {
  @Option(names = "--job", paramLabel = "NAME", description = "Only this job's.")
  @Nullable String job;

  @Option(
      names = "--last",
      paramLabel = "N",
      description = "How many at most (default: ${DEFAULT-VALUE}).")
  int last = 100;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  TextOrJson format = TextOrJson.TEXT;

  @Mixin ServerOption server;

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    List<Map.Entry<String, String>> query = new ArrayList<>(List.of(Map.entry("last", "" + last)));
    if (job != null) {
      query.add(Map.entry("job", job));
    }
    try (Reply reply = server.client().get(ApiClient.withQuery("/api/v1/rejections", query))) {
      if (format == TextOrJson.JSON) {
        reply.copyTo(terminal.bytes());
        terminal.println("");
      } else {
        print(JobsClient.read(reply, RejectionList.class).rejections(), terminal);
      }
    }
    return ExitCode.SUCCESS;
  }

  private void print(List<RejectionList.Entry> rejections, Terminal terminal) throws IOException {
    if (rejections.isEmpty()) {
      terminal.say("No rejected records" + (job == null ? "." : " of job '" + job + "'."));
      return;
    }
    terminal.println(
        new TextTable<>(rejections)
            .label(
                "received",
                entry ->
                    "" + Instant.ofEpochMilli(entry.receivedMs()).truncatedTo(ChronoUnit.SECONDS))
            .label("job", entry -> entry.job().isEmpty() ? "-" : entry.job())
            .label("reason", RejectionList.Entry::reason)
            .text("rank", entry -> entry.rank() < 0 ? "-" : "" + entry.rank())
            .label("message", RejectionList.Entry::message)
            .linesOfAllColumns());
  }
}
