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
import io.rankgrove.readers.ScalingInputs;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.scaling.ModelQuestion;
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

/** Prints scaling models: here if all sources are files, and otherwise through the server. */
@Command(
    name = "model",
    description = "Model how each call path scales, from runs at several sizes.",
    customSynopsis = "rankgrove model SOURCE... [OPTIONS]",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove model 'job:lulesh-*' --at p=4096",
      "  rankgrove model runs/ --scaling weak-threaded --min-share 1",
      "  rankgrove model runs/ --scaling strong --negative-exponents --measure median",
      "  rankgrove model runs/ --format extrap -o measurements.txt",
      "  rankgrove model measurements.txt --format json"
    })
final class ModelCommand implements Subcommand {
  private @Nullable CommandSpec command;

  @Parameters(
      paramLabel = "SOURCE",
      arity = "1..*",
      description =
          "job:NAME, a run, a directory of runs named like app.p8.n20.r1, or Extra-P's text, JSON"
              + " or JSON Lines. A quoted pattern with * or ? stands for several.")
  private List<String> sources = new ArrayList<>();

  @Mixin private OutputOption output;
  @Mixin private ServerOption server;
  @Mixin private ProfileOptions profiles;

  @Spec
  void declare(CommandSpec own) {
    ReportOptions.addTo(own, ModelQuestion.SETTINGS);
    command = own;
  }

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    List<Map.Entry<String, String>> settings = ReportOptions.typed(requireNonNull(command));
    ModelQuestion request = new ModelQuestion(settings);
    List<String> jobs = new ArrayList<>();
    List<String> paths = new ArrayList<>();
    for (String source : sources) {
      if (Sources.jobName(source).isPresent()) {
        jobs.add(source);
      } else {
        paths.addAll(Wildcards.files(source));
      }
    }
    output.requireApartFrom(paths);
    ScalingInputs files =
        new ScalingInputs(
            paths.stream().map(Sources::path).toList(), profiles.readOptions(), terminal::say);
    if (jobs.isEmpty()) {
      Answer report = request.answer(List.of(), files, name -> name, profiles.limits());
      report.warnings().forEach(terminal::warn);
      output.deliver(report.body()::writeTo, terminal);
    } else {
      askServer(jobs, files, settings, terminal);
    }
    return ExitCode.SUCCESS;
  }

  private void askServer(
      List<String> jobs,
      ScalingInputs files,
      List<Map.Entry<String, String>> settings,
      Terminal terminal)
      throws IOException, InterruptedException {
    ModelQuestion.refuseBesideExtrap(files, "runs such as " + jobs.get(0));
    ServerQuery question = new ServerQuery(server, profiles, terminal);
    List<Map.Entry<String, String>> query = new ArrayList<>(settings);
    jobs.forEach(job -> query.add(Map.entry("source", job)));
    for (ScalingInputs.Found found : files.runs()) {
      query.add(Map.entry("source", question.about(found.run(), found.label())));
    }
    try (Reply reply = question.ask("/api/v1/model", query)) {
      output.deliver(reply::copyTo, terminal);
    }
  }
}
