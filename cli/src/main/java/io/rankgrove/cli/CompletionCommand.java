package io.rankgrove.cli;

import io.rankgrove.cli.internal.CompletionScript;
import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Shell;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "completion",
    description = "Print the script that completes commands and options in bash and zsh.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  source <(rankgrove completion)",
      "  rankgrove completion bash > ~/.local/share/bash-completion/completions/rankgrove"
    })
final class CompletionCommand implements Subcommand {
  enum Dialect {
    BASH,
    ZSH
  }

  /** Taken so that another shell is refused, rather than given a script that it cannot read. */
  @Parameters(
      paramLabel = "SHELL",
      arity = "0..1",
      description = "bash or zsh. Both get the same script.")
  Dialect dialect = Dialect.BASH;

  @Override
  public int run(Terminal terminal) throws IOException {
    terminal.out().write(CompletionScript.of(new Shell(Main.COMMANDS, terminal).grammar()));
    return ExitCode.SUCCESS;
  }
}
