package io.rankgrove.server.http;

import io.rankgrove.server.access.Tokens;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where the server listens, whom it admits and how much it does at once.
 *
 * @param address port 0 is any free one
 * @param tls null for plain HTTP
 * @param hostNames the names that this server goes by, besides {@code localhost}
 */
public record HttpSettings(
    InetSocketAddress address,
    Tokens tokens,
    @Nullable SSLContext tls,
    Set<String> hostNames,
    int maxQueries,
    Duration queryTimeout) {
  public static final int DEFAULT_MAX_QUERIES =
      Math.max(4, Runtime.getRuntime().availableProcessors());
  public static final Duration DEFAULT_QUERY_TIMEOUT = Duration.ofMinutes(2);

  /** Plain HTTP for the owner, on the loopback interface. */
  public static HttpSettings loopback(int port) {
    return new HttpSettings(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), port),
        Tokens.NONE,
        null,
        Set.of(),
        DEFAULT_MAX_QUERIES,
        DEFAULT_QUERY_TIMEOUT);
  }

  public HttpSettings withTokens(Tokens others) {
    return new HttpSettings(address, others, tls, hostNames, maxQueries, queryTimeout);
  }

  public String scheme() {
    return tls == null ? "http" : "https";
  }

  @Override
  public String toString() {
    return scheme() + "://" + address;
  }
}
