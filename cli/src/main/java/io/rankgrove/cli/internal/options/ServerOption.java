package io.rankgrove.cli.internal.options;

import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.client.ServerTarget;
import io.rankgrove.client.ServerUrl;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.KnownServers;
import io.rankgrove.remote.PrivateServers;
import io.rankgrove.server.access.Tls;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The mixin for {@code --server URL} and what it takes to be let in. */
@FromEnvironment
public final class ServerOption {
  @Option(
      names = "--server",
      paramLabel = "URL",
      description =
          "Where 'serve' runs (default: RANKGROVE_SERVER, else " + ServerUrl.DEFAULT + ").")
  private @Nullable String given;

  @Mixin private Credentials credentials;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  /** Whether the command line names a server or a token. */
  public boolean isGiven() {
    return TypedOptions.anyOf(command, "--server", "--token", "--token-file", "--tls-ca");
  }

  public ApiClient client() {
    Path authorities = credentials.authorities();
    return new ApiClient(
        ServerTarget.of(given),
        token(),
        authorities == null ? null : Tls.forClient(authorities).getSocketFactory());
  }

  /** For a command that only reads, and so may ask the private servers of {@code run} too. */
  public KnownServers servers() {
    return new KnownServers(client(), PrivateServers.ofThisUser());
  }

  @Nullable String token() {
    return credentials.token();
  }

  public String url() {
    return ServerTarget.of(given).url();
  }
}
