package io.rankgrove.client;

import io.rankgrove.client.internal.local.LocalMachine;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Internal;
import java.net.URI;
import java.net.URISyntaxException;

/** A server's address as users type it. */
@Internal
public final class ServerUrl {
  public static final int DEFAULT_PORT = LocalMachine.DEFAULT_PORT;
  public static final String DEFAULT = "http://127.0.0.1:" + DEFAULT_PORT;
  private static final int MAX_PORT = 65_535;

  private ServerUrl() {}

  /** The address, without a slash at its end. HOST and HOST:PORT stand for plain HTTP. */
  public static String of(String given) {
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
    return new BadInputException("the server '" + text + "' is not an address like " + DEFAULT);
  }
}
