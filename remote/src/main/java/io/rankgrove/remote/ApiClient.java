package io.rankgrove.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rankgrove.client.DistrustedServerException;
import io.rankgrove.client.ServerTarget;
import io.rankgrove.intake.IntakeBusyException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.AnswerHeaders;
import io.rankgrove.views.source.SourceNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.StringJoiner;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Calls the HTTP API of a server. A refusal becomes an exception with the server's own words:
 * {@link BadInputException} for a 4xx status, else {@link OperationFailedException}.
 *
 * <p>It uses {@link HttpURLConnection}, which starts much sooner than {@code java.net.http}.
 */
public final class ApiClient {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration REPLY_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration READY_PATIENCE = Duration.ofSeconds(20);
  private static final int TOO_MANY_REQUESTS = 429;
  private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

  private final ServerTarget destination;
  private final String server;
  private final @Nullable String token;
  private final @Nullable SSLSocketFactory sockets;

  /** Takes an address such as {@code http://127.0.0.1:7480}. */
  public ApiClient(String server) {
    this(ServerTarget.of(server), null, null);
  }

  public ApiClient(
      ServerTarget destination, @Nullable String token, @Nullable SSLSocketFactory sockets) {
    this.destination = destination;
    server = destination.url();
    this.token = token;
    this.sockets = sockets;
  }

  public ServerTarget target() {
    return destination;
  }

  /** The path of a job, to which a route's own part such as {@code /frame} can be added. */
  public static String jobPath(String job) {
    return "/api/v1/jobs/" + encode(SourceNames.checked(job));
  }

  /** A path with query parameters, in the order given. */
  public static String withQuery(String path, Iterable<Map.Entry<String, String>> parameters) {
    StringJoiner target = new StringJoiner("&", path + "?", "").setEmptyValue(path);
    parameters.forEach(p -> target.add(encode(p.getKey()) + "=" + encode(p.getValue())));
    return target.toString();
  }

  /** Asks for an encoded path with its query. The caller closes the reply. */
  public Reply get(String target) throws InterruptedException {
    return get(target, Duration.ZERO);
  }

  Reply get(String target, Duration serverWaits) throws InterruptedException {
    return call("GET", target, null, serverWaits);
  }

  /** Sends a body and waits for the reply, for longer if the server was asked to wait. */
  public Reply post(String target, String contentType, byte[] body, Duration serverWaits)
      throws InterruptedException {
    return call(
        "POST", target, new Body(contentType, Body.BUFFERED, out -> out.write(body)), serverWaits);
  }

  Reply post(String target, UploadBody files) throws InterruptedException {
    return call(
        "POST",
        target,
        new Body(files.contentType(), files.length(), files::writeTo),
        Duration.ZERO);
  }

  public Reply delete(String target, Duration serverWaits) throws InterruptedException {
    return call("DELETE", target, null, serverWaits);
  }

  private Reply call(String method, String target, @Nullable Body body, Duration serverWaits)
      throws InterruptedException {
    long giveUpNs = System.nanoTime() + READY_PATIENCE.toNanos();
    try {
      while (true) {
        HttpURLConnection connection = send(method, target, body, serverWaits);
        int status = connection.getResponseCode();
        if (status / 100 == 2) {
          return new Reply(server, connection);
        }
        RuntimeException refusal = refusal(status, connection);
        if (status == TOO_MANY_REQUESTS && target.startsWith(JobsClient.FRAGMENTS_PATH)) {
          // Retry-After: 1 is shortened to 250 ms, since a whole second would leave the merger
          // idle.
          int seconds = connection.getHeaderFieldInt("Retry-After", 1);
          throw new IntakeBusyException(
              String.valueOf(refusal.getMessage()),
              seconds > 1 ? Duration.ofSeconds(seconds) : RETRY_PAUSE);
        }
        if (connection.getHeaderField("Retry-After") == null || System.nanoTime() - giveUpNs > 0) {
          throw refusal;
        }
        Thread.sleep(RETRY_PAUSE.toMillis());
      }
    } catch (IOException e) {
      // A server with TLS just hangs up on plain HTTP.
      String advice =
          e instanceof SocketException && server.startsWith("http:")
              ? "; if it serves HTTPS, write https:// in its address"
              : "";
      throw new OperationFailedException(
          "no answer from the server at %s (%s)%s".formatted(server, reason(e), advice), e);
    }
  }

  private HttpURLConnection send(
      String method, String target, @Nullable Body body, Duration serverWaits) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(server + target).toURL().openConnection();
    if (sockets != null && connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(sockets);
    }
    String shown = destination.token(token);
    if (shown != null) {
      connection.setRequestProperty("Authorization", "Bearer " + shown);
    }
    connection.setRequestMethod(method);
    connection.setRequestProperty("Accept", "*/*");
    connection.setRequestProperty(AnswerHeaders.WORDING, AnswerHeaders.COMMAND_LINE);
    connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
    connection.setReadTimeout(
        (int) Math.min(Integer.MAX_VALUE, REPLY_TIMEOUT.plus(serverWaits).toMillis()));
    if (body != null) {
      connection.setDoOutput(true);
      connection.setRequestProperty("Content-Type", body.contentType());
      if (body.streamedLength() != Body.BUFFERED) {
        connection.setFixedLengthStreamingMode(body.streamedLength());
      }
    }
    try {
      destination.connect(connection);
    } catch (DistrustedServerException e) {
      throw new OperationFailedException(String.valueOf(e.getMessage()), e);
    } catch (SSLException e) {
      throw new OperationFailedException(
          "cannot set up HTTPS with %s (%s); check that it serves HTTPS under this name, and give its certificate with --tls-ca"
              .formatted(server, reason(e)),
          e);
    } catch (IOException e) {
      throw new OperationFailedException(
          "cannot reach the server at %s (%s); start one with 'rankgrove serve', or name another with --server"
              .formatted(server, reason(e)),
          e);
    }
    if (body != null) {
      try (OutputStream out = connection.getOutputStream()) {
        body.content().writeTo(out);
      }
    }
    return connection;
  }

  private RuntimeException refusal(int status, HttpURLConnection connection) throws IOException {
    String detail = null;
    try (InputStream body = connection.getErrorStream()) {
      String type = String.valueOf(connection.getContentType());
      if (body != null && type.startsWith("application/problem+json")) {
        detail = detail(body);
      }
    }
    if (detail == null) {
      return new OperationFailedException(
          "%s answered with HTTP status %s; is it the address that 'rankgrove serve' printed?"
              .formatted(server, status));
    }
    return status / 100 == 4 && status != TOO_MANY_REQUESTS
        ? new RefusedException(status, detail)
        : new OperationFailedException(detail);
  }

  private static @Nullable String detail(InputStream problem) throws IOException {
    try (JsonParser json = new JsonFactory().createParser(problem)) {
      json.nextToken();
      while (json.nextToken() == JsonToken.FIELD_NAME) {
        json.nextToken();
        if (json.currentName().equals("detail")) {
          return json.getText();
        }
        json.skipChildren();
      }
      return null;
    }
  }

  private static String reason(IOException e) {
    String message = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
    return message == null ? e.getClass().getSimpleName() : message;
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private record Body(String contentType, long streamedLength, Answer.Body content) {
    /** For a small body: a connection that streams cannot read the reason of a 401. */
    static final long BUFFERED = -1;
  }
}
