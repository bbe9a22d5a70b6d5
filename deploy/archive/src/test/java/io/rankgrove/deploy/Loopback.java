package io.rankgrove.deploy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * All that may differ between a deployment file and its test: paths, host names, ports and the
 * address to bind.
 */
final class Loopback {
  static final String HOST = "127.0.0.1";

  private static final Set<Integer> PORTS_GIVEN = new HashSet<>();

  private final Map<String, String> substitutes = new HashMap<>(Map.of("0.0.0.0", HOST));

  Loopback with(String original, Object substitute) {
    substitutes.put(original, substitute.toString());
    return this;
  }

  /** Substitutes in one pass, so that what is put in is not looked at again. */
  String apply(String text) {
    String anyOriginal =
        substitutes.keySet().stream()
            .sorted((a, b) -> b.length() - a.length())
            .map(Pattern::quote)
            .collect(Collectors.joining("|"));
    return Pattern.compile(anyOriginal)
        .matcher(text)
        .replaceAll(match -> Matcher.quoteReplacement(substitutes.get(match.group())));
  }

  List<String> apply(List<String> words) {
    return words.stream().map(this::apply).toList();
  }

  Map<String, String> apply(Map<String, String> environment) {
    Map<String, String> result = new HashMap<>();
    environment.forEach((name, value) -> result.put(name, apply(value)));
    return result;
  }

  static int freePort() {
    while (true) {
      try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
        if (PORTS_GIVEN.add(socket.getLocalPort())) {
          return socket.getLocalPort();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
