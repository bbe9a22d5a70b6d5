package io.rankgrove.cli.internal.options;

import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.model.BadInputException;
import io.rankgrove.server.access.TextFiles;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Spec.Target;

/** The mixin for what both ends of a connection are given: the token, and whom to trust. */
@FromEnvironment
public final class Credentials {
  @Spec(Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--token",
      paramLabel = "TOKEN",
      description =
          "The server's secret. Others can see a command line, so prefer RANKGROVE_TOKEN.")
  private @Nullable String token;

  @Option(names = "--token-file", paramLabel = "FILE", description = "Read the token from a file.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--tls-ca",
      paramLabel = "FILE",
      description = "PEM certificates to trust for HTTPS, besides Java's own.")
  private @Nullable Path authorities;

  public @Nullable String token() {
    return token(command, "--token", token, tokenFile);
  }

  /** The secret of an option, or of the one with {@code -file} after its name. */
  static @Nullable String secret(
      CommandSpec command, String option, @Nullable String given, @Nullable Path file) {
    String fileOption = option + "-file";
    boolean typed = TypedOptions.anyOf(command, option);
    if (typed && TypedOptions.anyOf(command, fileOption)) {
      throw new BadInputException("give %s or %s, not both".formatted(option, fileOption));
    }
    return file == null || typed ? given : TextFiles.read(fileOption, file);
  }

  /** The same for a token. */
  static @Nullable String token(
      CommandSpec command, String option, @Nullable String given, @Nullable Path file) {
    String text = secret(command, option, given, file);
    if (text != null && !text.strip().matches("[ -~]{1,1024}")) {
      throw new BadInputException(
          "the %s must be one line of 1 to 1,024 printable ASCII characters; 'openssl rand -hex 24' makes one"
              .formatted(option.substring(2).replace('-', ' ')));
    }
    return text == null ? null : text.strip();
  }

  public @Nullable Path authorities() {
    return authorities;
  }
}
