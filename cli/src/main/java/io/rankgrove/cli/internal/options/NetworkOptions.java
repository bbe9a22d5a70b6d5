package io.rankgrove.cli.internal.options;

import io.rankgrove.broker.BrokerAccess;
import io.rankgrove.broker.ConnectionGuard;
import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.client.ServerUrl;
import io.rankgrove.model.BadInputException;
import io.rankgrove.server.Network;
import io.rankgrove.server.access.Tls;
import io.rankgrove.server.http.HttpSettings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin of {@code serve} for where it listens and whom it admits. */
@FromEnvironment
public final class NetworkOptions {
  private static final int MAX_PORT = 65_535;
  private static final Pattern HOST_AND_PORT =
      Pattern.compile("(?:([\\w.-]+)|\\[([0-9a-fA-F:.]+)])(?::(\\d{1,5}))?");

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The HTTP port; 0 for any free one (default: ${DEFAULT-VALUE}).")
  private int port = ServerUrl.DEFAULT_PORT;

  @Option(
      names = "--kafka-port",
      paramLabel = "N",
      description = "The embedded broker's port; 0 for any free one (default: ${DEFAULT-VALUE}).")
  private int kafkaPort = 9092;

  @Option(
      names = "--bind",
      paramLabel = "ADDR",
      description =
          "Where both listen; beyond loopback it needs a token (default: ${DEFAULT-VALUE}).")
  private String bind = "127.0.0.1";

  @Option(
      names = "--advertise",
      paramLabel = "HOST[:PORT]",
      description = "Where others reach this instance (default: --bind, or the host's name).")
  private @Nullable String advertise;

  @Option(
      names = "--kafka-advertise",
      paramLabel = "HOST[:PORT]",
      description = "Where clients reach the embedded broker (default: the same host).")
  private @Nullable String kafkaAdvertise;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      split = ",",
      description = "A further name that requests may call this server by.")
  private List<String> allowedHosts = new ArrayList<>();

  @Mixin private Credentials credentials;
  @Mixin private LimitedTokenOptions limitedTokens;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Serve HTTPS with this PEM certificate chain.")
  private @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "Its private key, if that is not in the same file.")
  private @Nullable Path key;

  @Option(
      names = "--tls-keystore",
      paramLabel = "FILE",
      description = "Serve HTTPS with this PKCS #12 or JKS key store.")
  private @Nullable Path keyStore;

  @Option(
      names = "--tls-password",
      paramLabel = "TEXT",
      description = "Of the key or key store; prefer RANKGROVE_TLS_PASSWORD.")
  private @Nullable String password;

  @Option(
      names = "--max-queries",
      paramLabel = "N",
      description = "How many queries run at once (default: the cores, at least 4).")
  private int maxQueries = HttpSettings.DEFAULT_MAX_QUERIES;

  @Option(
      names = "--query-timeout",
      paramLabel = "TIME",
      description = "When a query is stopped (default: 2m).")
  private Duration queryTimeout = HttpSettings.DEFAULT_QUERY_TIMEOUT;

  /** Checks the options together. */
  public Network network(boolean embedsBroker) {
    if (maxQueries < 1 || queryTimeout.isZero()) {
      throw new BadInputException(
          (maxQueries < 1 ? "--max-queries" : "--query-timeout") + " must be above 0");
    }
    if (embedsBroker && port == kafkaPort && port != 0) {
      throw new BadInputException(
          "--port and --kafka-port are both " + port + "; they must differ");
    }
    InetSocketAddress http = new InetSocketAddress(bind, checked("--port", port));
    if (http.isUnresolved()) {
      throw new BadInputException("--bind " + bind + " is no known host name or address");
    }
    String token = credentials.token();
    if (token == null && !http.getAddress().isLoopbackAddress()) {
      throw new BadInputException(
          "--bind %s lets in other machines, whose users cannot be told apart; set a token with RANKGROVE_TOKEN, --token-file or --token"
              .formatted(bind));
    }
    String ownHost =
        http.getAddress().isAnyLocalAddress() ? machineName() : bind.replaceAll("[\\[\\]]", "");
    InetSocketAddress advertised =
        advertise == null
            ? InetSocketAddress.createUnresolved(ownHost, 0)
            : parse("--advertise", advertise);
    Set<String> names =
        new HashSet<>(
            List.of(bind, ownHost, ownHost.replaceFirst("\\..*", ""), advertised.getHostString()));
    allowedHosts.forEach(name -> names.add(parse("--allow-host", name).getHostString()));
    return new Network(
        new HttpSettings(
            http, limitedTokens.besides(token), tls(), Set.copyOf(names), maxQueries, queryTimeout),
        advertised,
        new BrokerAccess(
            new InetSocketAddress(http.getAddress(), checked("--kafka-port", kafkaPort)),
            kafkaAdvertise == null
                ? InetSocketAddress.createUnresolved(advertised.getHostString(), 0)
                : parse("--kafka-advertise", kafkaAdvertise),
            token,
            ConnectionGuard.NONE));
  }

  private @Nullable SSLContext tls() {
    if (keyStore != null && (certificate != null || key != null)) {
      throw new BadInputException("give --tls-keystore, or --tls-cert with --tls-key, not both");
    }
    if (keyStore != null) {
      return Tls.forServer(Tls.Identity.ofKeyStore(keyStore, password), credentials.authorities());
    }
    if (certificate != null) {
      return Tls.forServer(
          Tls.Identity.ofPem(certificate, key == null ? certificate : key, password),
          credentials.authorities());
    }
    if (key != null) {
      throw new BadInputException("--tls-key needs --tls-cert");
    }
    return null;
  }

  private String machineName() {
    try {
      return InetAddress.getLocalHost().getCanonicalHostName();
    } catch (UnknownHostException e) {
      if (advertise == null) {
        throw new BadInputException(
            "this machine's name does not resolve ("
                + e.getMessage()
                + "); say where others reach it with --advertise",
            e);
      }
      return "localhost";
    }
  }

  private static InetSocketAddress parse(String option, String text) {
    Matcher parts = HOST_AND_PORT.matcher(text.strip());
    if (!parts.matches() || "0.0.0.0".equals(parts.group(1))) {
      throw new BadInputException(
          option
              + " '"
              + text
              + "' is not an address that others can use, like node7 or node7:7480");
    }
    return InetSocketAddress.createUnresolved(
        Objects.requireNonNullElse(parts.group(1), parts.group(2)),
        parts.group(3) == null ? 0 : checked(option, Integer.parseInt(parts.group(3))));
  }

  private static int checked(String option, int port) {
    if (port < 0 || port > MAX_PORT) {
      throw new BadInputException(
          option + " " + port + " is no port; they run from 0 to " + MAX_PORT);
    }
    return port;
  }
}
