package io.rankgrove.cli;

import static java.util.Objects.requireNonNull;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.FrameOptions;
import io.rankgrove.cli.internal.options.OutputOption;
import io.rankgrove.cli.internal.options.ProfileOptions;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.cli.internal.remote.ApiClient;
import io.rankgrove.cli.internal.remote.Reply;
import io.rankgrove.cli.internal.remote.ServerQuery;
import io.rankgrove.views.format.StyledFrame;
import io.rankgrove.views.frame.FrameQuestion;
import io.rankgrove.views.frame.Parameter;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.source.Sources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints a frame: here if every source is a file, and otherwise through the server. */
@Command(
    name = "show",
    description = "Print the frame of a job or a profile.",
    customSynopsis = "rankgrove show SOURCE [STEPS] [--format FORMAT] [-o FILE]",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove show wall.json",
      "  rankgrove show job:run1 --reduce max --depth 3 --threshold 1%%",
      "  rankgrove show job:run1 --last 5m",
      "  rankgrove show job:run1 --rank 0 --where 'name STARTS WITH \"MPI_\"' --format csv",
      "  rankgrove show job:run1 --query 'MATCH (p)->(\"*\") WHERE p.name = \"solve\"'",
      "  rankgrove show job:run1 --collapse all --minus baseline.json",
      "  rankgrove show job:run1 --format html -o run1.html",
      "  rankgrove show job:run1 --format hatchet -o run1.json"
    })
final class ShowCommand implements Subcommand {
  private @Nullable CommandSpec command;

  @Parameters(
      paramLabel = "SOURCE",
      description = "job:NAME, a profile, a directory of them, or - for standard input.")
  private String source;

  @Mixin private OutputOption output;
  @Mixin private ServerOption server;
  @Mixin private ProfileOptions profiles;

  @Spec
  void declare(CommandSpec own) {
    FrameOptions.addTo(own);
    command = own;
  }

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    List<Map.Entry<String, String>> parameters =
        output.withColorDecided(FrameOptions.typed(requireNonNull(command)), terminal);
    FrameQuestion request = FrameQuestion.parse(parameters);
    List<String> named = Stream.concat(Stream.of(source), request.operands().stream()).toList();
    output.requireApartFrom(named);
    if (request.isBinary()) {
      output.requireApartFrom(terminal);
    }
    if (named.stream().anyMatch(name -> Sources.jobName(name).isPresent())) {
      try (Reply reply = askServer(parameters, terminal)) {
        output.deliver(reply::copyTo, request.mayHaveColor(), terminal);
      }
    } else {
      Sources sources = new Sources(profiles.readOptions(), terminal::say);
      StyledFrame view = request.evaluate(sources.open(source), sources::open, profiles.limits());
      if (!request.writesWarnings()) {
        view.frame().run().warnings().forEach(terminal::warn);
      }
      output.deliver(out -> request.write(view, out), request.mayHaveColor(), terminal);
    }
    return ExitCode.SUCCESS;
  }

  private Reply askServer(List<Map.Entry<String, String>> parameters, Terminal terminal)
      throws IOException, InterruptedException {
    ServerQuery question = new ServerQuery(server, profiles, terminal);
    String subject = question.about(source);
    List<Map.Entry<String, String>> query = new ArrayList<>();
    // The API's default is JSON. The last format given counts.
    query.add(Map.entry(Parameter.FORMAT.word(), "tree"));
    for (Map.Entry<String, String> parameter : parameters) {
      Parameter known = Parameter.named(parameter.getKey());
      String value = parameter.getValue();
      if (known.takesSource()) {
        value = question.about(value);
      } else if (known.role() == Parameter.Role.STRETCH) {
        value = Stretches.zoned(value);
      }
      query.add(Map.entry(parameter.getKey(), value));
    }
    String path = "/api/v1/frame";
    if (question.hasFiles()) {
      query.add(Map.entry("source", subject));
    } else {
      path = ApiClient.jobPath(Sources.jobName(subject).orElseThrow()) + "/frame";
    }
    return question.ask(path, query);
  }
}
