package io.rankgrove.client.internal.local;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/**
 * What servers and clients take from the machine that they run on.
 *
 * @param defaultPort where clients look for a server if none is named
 */
public record LocalMachine(SocketTable sockets, GeneratedToken generatedToken, int defaultPort) {
  public static final int DEFAULT_PORT = 7480;

  private static volatile LocalMachine current =
      new LocalMachine(
          new SocketTable(Path.of("/proc")), GeneratedToken.in(System.getenv()), DEFAULT_PORT);

  public static LocalMachine current() {
    return current;
  }

  /** Has this whole process run as if on another system. */
  public static void replaceWith(LocalMachine other) {
    current = other;
  }

  /** What a client that was given no token shows to a server on this host. */
  public Optional<String> tokenFor(String host) throws IOException {
    return sockets.exists() || !isLoopback(host) ? Optional.empty() : generatedToken.read();
  }

  private static boolean isLoopback(String host) {
    try {
      return Arrays.stream(InetAddress.getAllByName(host)).allMatch(InetAddress::isLoopbackAddress);
    } catch (UnknownHostException e) {
      return false;
    }
  }
}
