package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.KafkaOptions;
import io.rankgrove.cli.internal.options.TextOrJson;
import io.rankgrove.cli.internal.options.TypedOptions;
import io.rankgrove.cli.internal.tail.ChangeJson;
import io.rankgrove.cli.internal.tail.ChangeText;
import io.rankgrove.client.MergedTrees;
import io.rankgrove.client.internal.JobFollower;
import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "tail",
    description = "Follow the topic of merged trees: each job's current tree, then every change.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove tail --job run1",
      "  rankgrove tail --bootstrap kafka1:9092 --format json",
      "  rankgrove tail --once --top 5"
    })
final class TailCommand implements Subcommand {
  private static final Duration POLL = Duration.ofSeconds(1);

  @Option(
      names = "--job",
      paramLabel = "NAME",
      description = "Only this job; of several runs, the latest.")
  @Nullable String job;

  @Option(names = "--once", description = "Print the current trees and exit.")
  boolean once;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), or json for a whole tree on each line.")
  TextOrJson format = TextOrJson.TEXT;

  @Option(
      names = "--metric",
      paramLabel = "NAME",
      description = "The metric of the text (default: the job's own).")
  @Nullable String metric;

  @Option(
      names = "--top",
      paramLabel = "N",
      description = "How many of the heaviest paths the text has (default: ${DEFAULT-VALUE}).")
  int top = 20;

  @Mixin KafkaOptions source;

  @Spec CommandSpec command;

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    if (top < 0) {
      throw new BadInputException("--top " + top + " is impossible; give 0 or more");
    }
    if (format == TextOrJson.JSON) {
      TypedOptions.warnOfUnused(
          command, "on JSON, which has the whole tree", terminal, "--top", "--metric");
    }
    if (source.isDirect()) {
      TypedOptions.warnOfUnused(
          command, "on Kafka, whose TLS settings go in --kafka-config", terminal, "--tls-ca");
    }
    try (MergedTrees trees = MergedTrees.connect(source.kafka())) {
      JobFollower follower = new JobFollower(job);
      List<MergedTrees.Change> current = follower.first(trees.current().values());
      if (current.isEmpty()) {
        String absent =
            job == null
                ? "No job has a merged tree yet"
                : "Job '" + job + "' has no merged tree yet";
        terminal.say(absent + (once ? "." : "; waiting..."));
      }
      print(current, terminal);
      while (!once && !terminal.readerGone()) {
        print(follower.next(trees.poll(POLL)), terminal);
      }
    }
    return ExitCode.SUCCESS;
  }

  private void print(List<MergedTrees.Change> changes, Terminal terminal) throws IOException {
    for (MergedTrees.Change change : changes) {
      if (format == TextOrJson.JSON) {
        ChangeJson.print(change, terminal);
      } else {
        new ChangeText(metric, top).print(change, terminal);
      }
    }
    terminal.flush();
  }
}
