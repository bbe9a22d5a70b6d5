package io.rankgrove.client;

import static java.util.function.Predicate.not;

import io.rankgrove.client.internal.jvm.RecorderLog;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** What users tell a recorder through the environment, besides its job and rank. */
record RecorderVariables(Map<String, String> environment) {
  private static final Pattern DECIMAL = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

  private static final Pattern BROKEN_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

  /** From {@code n=20,mesh=fine}. */
  Map<String, String> parameters() {
    Map<String, String> parameters = new HashMap<>();
    for (String item : list("RANKGROVE_PARAMS")) {
      int sign = item.indexOf('=');
      if (sign > 0) {
        parameters.put(item.substring(0, sign).strip(), item.substring(sign + 1).strip());
      } else {
        ignore("RANKGROVE_PARAMS", item, "write it like n=20,mesh=fine");
      }
    }
    return parameters;
  }

  /** From {@code name=value,name=value}, percent-encoded. */
  Map<String, String> metadata() {
    Map<String, String> metadata = new HashMap<>();
    for (String item : list("RANKGROVE_METADATA")) {
      int sign = item.indexOf('=');
      if (sign > 0 && !BROKEN_ESCAPE.matcher(item).find()) {
        metadata.put(decode(item.substring(0, sign)), decode(item.substring(sign + 1)));
      } else {
        ignore("RANKGROVE_METADATA", item, "write it like mesh=fine,note=100%25");
      }
    }
    return metadata;
  }

  /** Samples a second; 0 for none. */
  OptionalDouble sampleRate() {
    Optional<String> text = value("RANKGROVE_SAMPLE");
    if (text.isPresent() && DECIMAL.matcher(text.get()).matches()) {
      return OptionalDouble.of(Double.parseDouble(text.get()));
    }
    text.ifPresent(
        wrong -> ignore("RANKGROVE_SAMPLE", wrong, "give samples a second, such as 100"));
    return OptionalDouble.empty();
  }

  List<String> ranges() {
    return list("RANKGROVE_RANGES");
  }

  Duration flushInterval() {
    String text = value("RANKGROVE_INTERVAL").orElse("1");
    double seconds = DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : 0;
    if (seconds >= 0.001 && seconds <= 86_400) {
      return Duration.ofMillis(Math.round(1000 * seconds));
    }
    ignore("RANKGROVE_INTERVAL", text, "give seconds from 0.001 to 86400");
    return Duration.ofSeconds(1);
  }

  /** The spool directory if one is named, else the server. */
  FragmentSink sink() {
    return value("RANKGROVE_SPOOL")
        .map(directory -> FragmentSink.spool(Path.of(directory)))
        .orElseGet(() -> new BatchingSink(new Server()));
  }

  /** Reads the settings for each request, so that a wrong one fails that and not the job. */
  private final class Server implements RecordDestination {
    /** Kept, because connections stay open only for the factory that made them. */
    private @Nullable SSLSocketFactory sockets;

    @Override
    public void store(List<byte[]> records) throws IOException {
      if (sockets == null) {
        sockets = trustingSockets();
      }
      new HttpDestination(ServerTarget.of(value("RANKGROVE_SERVER").orElse(null)), token(), sockets)
          .store(records);
    }
  }

  private @Nullable SSLSocketFactory trustingSockets() throws IOException {
    Optional<String> file = value("RANKGROVE_TLS_CA");
    try {
      return file.isEmpty() ? null : TrustedCertificates.trusting(Path.of(file.get()));
    } catch (IOException | GeneralSecurityException e) {
      throw new IOException(
          "cannot read certificates in PEM form from RANKGROVE_TLS_CA, " + file.orElseThrow(), e);
    }
  }

  private @Nullable String token() throws IOException {
    Optional<String> file = value("RANKGROVE_TOKEN_FILE");
    if (file.isEmpty()) {
      return value("RANKGROVE_TOKEN").orElse(null);
    }
    try {
      return Files.readString(Path.of(file.get())).replace("\uFEFF", "").strip();
    } catch (IOException e) {
      throw new IOException("cannot read RANKGROVE_TOKEN_FILE, " + file.get(), e);
    }
  }

  /** A plus sign is a blank only in forms. */
  private static String decode(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
  }

  private static void ignore(String variable, String text, String advice) {
    RecorderLog.warn("Rankgrove ignores '" + text + "' in " + variable + "; " + advice);
  }

  private List<String> list(String name) {
    return value(name).stream()
        .flatMap(text -> Stream.of(text.split(",")))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  private Optional<String> value(String name) {
    return Optional.ofNullable(environment.get(name))
        .map(String::strip)
        .filter(not(String::isEmpty));
  }
}
