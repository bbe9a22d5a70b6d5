package io.rankgrove.cli.internal;

import io.rankgrove.model.BadInputException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The mixin for {@code --server URL} and what it takes to be let in. */
@FromEnvironment
public final class ServerOption {
  public static final int DEFAULT_PORT = 7480;
  private static final String DEFAULT_URL = "http://127.0.0.1:" + DEFAULT_PORT;
  private static final int MAX_PORT = 65_535;

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "Where 'serve' runs (default: RANKGROVE_SERVER, else " + DEFAULT_URL + ").")
  private String given = DEFAULT_URL;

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
        url(), token(), authorities == null ? null : Tls.forClient(authorities).getSocketFactory());
  }

  @Nullable String token() {
    return credentials.token();
  }

  /** The address, without a slash at its end. HOST and HOST:PORT stand for plain HTTP. */
  String url() {
    String text = given.strip();
    boolean bare = !text.contains("://");
    try {
      URI url = new URI(bare ? "http://" + text : text).parseServerAuthority();
      if (url.getHost() != null
          && url.getScheme().matches("(?i)https?")
          && url.getPort() <= MAX_PORT
          && url.getRawQuery() == null) {
        String port = bare && url.getPort() < 0 ? ":" + DEFAULT_PORT : "";
        String path = url.getRawPath().replaceAll("/+$", "");
        return url.getScheme() + "://" + url.getRawAuthority() + port + path;
      }
    } catch (URISyntaxException e) {
      throw notAnAddress(text);
    }
    throw notAnAddress(text);
  }

  private static BadInputException notAnAddress(String text) {
    return new BadInputException("the server '" + text + "' is not an address like " + DEFAULT_URL);
  }
}
