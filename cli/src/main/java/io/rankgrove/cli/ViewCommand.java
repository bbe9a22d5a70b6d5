package io.rankgrove.cli;

import static java.util.Objects.requireNonNull;

import io.rankgrove.cli.internal.CommandEntry;
import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.OutputOption;
import io.rankgrove.cli.internal.options.ProfileOptions;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.cli.internal.options.TypedOptions;
import io.rankgrove.remote.Reply;
import io.rankgrove.remote.ServerQuery;
import io.rankgrove.views.Views;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.AnswerHeaders;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommandLineWording;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.source.LocalSources;
import io.rankgrove.views.source.SourceNames;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;

/**
 * The command of any view. It answers here if every source is a file, and otherwise asks the
 * server.
 */
final class ViewCommand implements Subcommand {
  private final View view;
  private final ViewGrammar grammar;

  @Mixin private OutputOption output;
  @Mixin private ServerOption server;
  @Mixin private ProfileOptions profiles;

  private ViewCommand(View view, String name) {
    this.view = view;
    grammar = new ViewGrammar(view, CommandSpec.forAnnotatedObject(this).name(name));
  }

  static Stream<CommandEntry> entries() {
    return Views.ALL.stream()
        .flatMap(
            view ->
                view.command().stream()
                    .map(
                        name ->
                            new CommandEntry(
                                name, () -> new ViewCommand(view, name).grammar.spec())));
  }

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    Map<SourceParameter, List<String>> named = grammar.sources();
    List<Map.Entry<String, String>> typed = grammar.options(output.isColored(terminal));
    Arguments given = Arguments.parse(view.options(), typed, CommandLineWording.FLAGS);
    Question question = view.question(given);
    List<String> sources =
        Stream.concat(
                named.values().stream().flatMap(List::stream),
                given.list().stream()
                    .filter(argument -> argument.option().kind() == Option.Kind.SOURCE)
                    .map(Arguments.Argument::text))
            .toList();
    output.requireApartFrom(sources);
    if (question.isBinary()) {
      output.requireApartFrom(terminal);
    }
    LocalSources files =
        new LocalSources(
            profiles.readOptions(),
            terminal::say,
            warning -> terminal.warn(warning.in(given.wording())));
    boolean failedGate;
    warnOfUnused(sources, terminal);
    Optional<String> job =
        sources.stream().flatMap(one -> SourceNames.jobName(one).stream()).findFirst();
    if (job.isPresent()) {
      try (Reply reply =
          new ServerQuery(server.servers().holderOf(job.get()), files, terminal.in())
              .ask(view, named, given)) {
        reply
            .headers(AnswerHeaders.WARNING)
            .forEach(warning -> terminal.warn(AnswerHeaders.decode(warning)));
        output.deliver(reply::copyTo, question.mayHaveColor(), terminal);
        failedGate = reply.headers(AnswerHeaders.GATE).contains(AnswerHeaders.FAILED);
      }
    } else {
      Answer answer = question.answer(parameter -> requireNonNull(named.get(parameter)), files);
      given.wording().spell(question.unusedOptions()).forEach(terminal::warn);
      given.wording().spell(given.overridden()).forEach(terminal::warn);
      answer.warnings().forEach(terminal::warn);
      output.deliver(answer.body(), question.mayHaveColor(), terminal);
      failedGate = answer.failedGate();
    }
    if (failedGate) {
      terminal.flush();
      terminal.error("the new run fails the gate of --fail-above");
    }
    return failedGate ? ExitCode.FAILED_GATE : ExitCode.SUCCESS;
  }

  private void warnOfUnused(List<String> sources, Terminal terminal) {
    if (sources.stream().noneMatch(SourceNames::isJob)) {
      TypedOptions.warnOfUnused(
          grammar.spec(),
          "when every source is a file",
          terminal,
          "--server",
          "--token",
          "--token-file",
          "--tls-ca");
    } else if (sources.stream().allMatch(SourceNames::isJob)) {
      TypedOptions.warnOfUnused(grammar.spec(), "for jobs", terminal, "--from");
      TypedOptions.warnOfUnused(
          grammar.spec(), "for jobs, whose limits are the server's", terminal, "--limit");
    }
  }
}
