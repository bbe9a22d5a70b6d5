package io.rankgrove.cli;

import static java.util.Objects.requireNonNull;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.OutputOption;
import io.rankgrove.cli.internal.options.ProfileOptions;
import io.rankgrove.cli.internal.options.ReportOptions;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.cli.internal.remote.Reply;
import io.rankgrove.cli.internal.remote.ServerQuery;
import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.diff.DiffQuestion;
import io.rankgrove.views.source.Sources;
import io.rankgrove.views.source.Wildcards;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints what changed between runs: here if all are files, and otherwise through the server. */
@Command(
    name = "diff",
    description = "Show what changed between two runs, and fail on a regression.",
    customSynopsis = "rankgrove diff BASE NEW [OPTIONS]",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove diff before.json after.json",
      "  rankgrove diff baseline.json job:run2 --fail-above 10 --min-share 2",
      "  rankgrove diff 'job:main-*' 'job:branch-*' --format json",
      "  rankgrove diff ranks16/ ranks64/ --reduce sum",
      "",
      "Exit codes: 0 passed or no gate, 3 a regression, 2 bad input or nothing comparable."
    })
final class DiffCommand implements Subcommand {
  private @Nullable CommandSpec command;

  @Parameters(
      index = "0",
      paramLabel = "BASE",
      description =
          "job:NAME, a profile, a directory of them, or - for standard input."
              + " A quoted pattern with * or ? stands for several runs.")
  private String baseSource;

  @Parameters(
      index = "1",
      paramLabel = "NEW",
      description = "What to compare with it, named in the same way.")
  private String newSource;

  @Parameters(index = "2..*", hidden = true)
  private List<String> surplus = new ArrayList<>();

  @Mixin private OutputOption output;
  @Mixin private ServerOption server;
  @Mixin private ProfileOptions profiles;

  @Spec
  void declare(CommandSpec own) {
    ReportOptions.addTo(own, DiffQuestion.SETTINGS);
    command = own;
  }

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    if (!surplus.isEmpty()) {
      throw new BadInputException(
          "diff takes BASE and NEW, but got %d sources; put a pattern in quotes, as in 'runs/*.json', so that the shell leaves it whole"
              .formatted(2 + surplus.size()));
    }
    if (baseSource.equals("-") && newSource.equals("-")) {
      throw new BadInputException("standard input can be only one of BASE and NEW");
    }
    List<Map.Entry<String, String>> parameters = ReportOptions.typed(requireNonNull(command));
    DiffQuestion request = new DiffQuestion(parameters);
    output.requireApartFrom(runs(baseSource));
    output.requireApartFrom(runs(newSource));
    boolean needsServer = isJob(baseSource) || isJob(newSource);
    boolean failed =
        needsServer ? askServer(parameters, terminal) : compareFiles(request, terminal);
    if (failed) {
      terminal.flush();
      terminal.error("the new run fails the gate of --fail-above");
    }
    return failed ? ExitCode.FAILED_GATE : ExitCode.SUCCESS;
  }

  /** Returns whether the gate failed. */
  private boolean compareFiles(DiffQuestion request, Terminal terminal) throws IOException {
    ReadOptions reading = profiles.readOptions();
    // One Sources for all would keep every run on the heap.
    Answer report =
        request.answer(
            runs(baseSource),
            runs(newSource),
            run -> new Sources(reading, terminal::say).open(run));
    report.warnings().forEach(terminal::warn);
    output.deliver(report.body()::writeTo, terminal);
    return report.failedGate();
  }

  /** Returns whether the gate failed. */
  private boolean askServer(List<Map.Entry<String, String>> parameters, Terminal terminal)
      throws IOException, InterruptedException {
    ServerQuery question = new ServerQuery(server, profiles, terminal);
    List<Map.Entry<String, String>> query = new ArrayList<>(parameters);
    for (String run : runs(baseSource)) {
      query.add(Map.entry("base", question.about(run)));
    }
    for (String run : runs(newSource)) {
      query.add(Map.entry("new", question.about(run)));
    }
    try (Reply reply = question.ask("/api/v1/diff", query)) {
      output.deliver(reply::copyTo, terminal);
      return reply.headers(Answer.GATE_HEADER).contains("failed");
    }
  }

  /** A pattern of jobs is left to the server. */
  private static List<String> runs(String source) throws IOException {
    return isJob(source) ? List.of(source) : Wildcards.files(source);
  }

  private static boolean isJob(String source) {
    return Sources.jobName(source).isPresent();
  }
}
