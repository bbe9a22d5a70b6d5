package io.rankgrove.cli.internal.options;

import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.model.BadInputException;
import io.rankgrove.server.access.Tokens;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Spec.Target;

/** The mixin of {@code serve} for the tokens that allow only reading, or only sending. */
@FromEnvironment
final class LimitedTokenOptions {
  @Spec(Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--read-token",
      paramLabel = "TOKEN",
      description = "A secret that can only read, for dashboards; prefer RANKGROVE_READ_TOKEN.")
  private @Nullable String read;

  @Option(names = "--read-token-file", paramLabel = "FILE", description = "Read it from a file.")
  private @Nullable Path readFile;

  @Option(
      names = "--send-token",
      paramLabel = "TOKEN",
      description = "A secret that can only send, for jobs; prefer RANKGROVE_SEND_TOKEN.")
  private @Nullable String send;

  @Option(names = "--send-token-file", paramLabel = "FILE", description = "Read it from a file.")
  private @Nullable Path sendFile;

  Tokens besides(@Nullable String full) {
    String readOnly = Credentials.token(command, "--read-token", read, readFile);
    String sendOnly = Credentials.token(command, "--send-token", send, sendFile);
    List<String> given = Stream.of(full, readOnly, sendOnly).filter(Objects::nonNull).toList();
    if (Set.copyOf(given).size() < given.size()) {
      throw new BadInputException(
          "the token, the read token and the send token must differ, or one would allow what another does; 'openssl rand -hex 24' makes one");
    }
    return new Tokens(full, readOnly, sendOnly, null);
  }
}
