package io.rankgrove.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Posts records to a server, which answers once Kafka has them. */
final class HttpDestination implements RecordDestination {
  private static final int CONNECT_MS = 5_000;
  private static final int ANSWER_MS = 60_000;
  private static final int REPLY_BYTES = 4096;
  private static final int TOO_MANY_REQUESTS = 429;
  private static final long LEAST_PAUSE_MS = 100;

  /** A server that asks for pauses for longer than this counts as failing, which is logged. */
  private static final long BUSY_PATIENCE_MS = 20_000;

  private final ServerTarget target;
  private final String server;
  private final @Nullable String token;
  private final @Nullable SSLSocketFactory sockets;

  private record Reply(int status, String problem, long retryAfterMs) {}

  /** Without sockets of its own, it trusts what the JVM trusts. */
  HttpDestination(ServerTarget target, @Nullable String token, @Nullable SSLSocketFactory sockets) {
    this.target = target;
    server = target.url();
    this.token = token;
    this.sockets = sockets;
  }

  @Override
  public void store(List<byte[]> records) throws IOException {
    // The JDK's own refusal would put the token into the job's log.
    if (token != null && !token.matches("\\p{Print}*")) {
      throw new IOException(
          "the token has characters that a header cannot carry; give one line of ASCII");
    }
    Reply reply;
    String shown = target.token(token);
    try {
      reply = postPatiently(records, shown);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("sending was interrupted", e);
    } catch (DistrustedServerException e) {
      throw e;
    } catch (SSLHandshakeException e) {
      throw new IOException(
          "cannot set up HTTPS with %s (%s); check that it serves HTTPS under this name, and give its certificate in RANKGROVE_TLS_CA"
              .formatted(server, e.getMessage()),
          e);
    } catch (IOException e) {
      throw new IOException(
          server
              + " does not answer ("
              + e.getMessage()
              + "); start 'rankgrove serve' there, or set RANKGROVE_SERVER or RANKGROVE_SPOOL",
          e);
    }
    if (reply.status / 100 != 2) {
      String more =
          reply.status == HttpURLConnection.HTTP_UNAUTHORIZED
              ? "; set RANKGROVE_TOKEN to its token"
              : " " + reply.problem;
      throw new IOException((server + " answers with status " + reply.status + more).strip());
    }
  }

  private Reply postPatiently(List<byte[]> records, @Nullable String shown)
      throws IOException, InterruptedException {
    Reply reply = post(records, shown);
    long pausedMs = 0;
    while (reply.status == TOO_MANY_REQUESTS && pausedMs + reply.retryAfterMs <= BUSY_PATIENCE_MS) {
      // The ranks of a job are refused together, and should not come back together.
      long pauseMs = (long) (reply.retryAfterMs * ThreadLocalRandom.current().nextDouble(1, 1.5));
      Thread.sleep(pauseMs);
      pausedMs += pauseMs;
      reply = post(records, shown);
    }
    return reply;
  }

  private Reply post(List<byte[]> records, @Nullable String shown) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection)
            URI.create(server + "/api/v1/fragments").toURL().openConnection(Proxy.NO_PROXY);
    if (sockets != null && request instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(sockets);
    }
    request.setConnectTimeout(CONNECT_MS);
    request.setReadTimeout(ANSWER_MS);
    request.setInstanceFollowRedirects(false);
    request.setDoOutput(true);
    request.setRequestProperty("Content-Type", "application/octet-stream");
    if (shown != null) {
      request.setRequestProperty("Authorization", "Bearer " + shown);
    }
    target.connect(request);
    try (OutputStream body = request.getOutputStream()) {
      for (byte[] record : records) {
        body.write(record);
      }
    }
    int status = request.getResponseCode();
    // A reply that is read to its end leaves the connection open for the next.
    try (InputStream reply = status < 400 ? request.getInputStream() : request.getErrorStream()) {
      byte[] content = reply == null ? new byte[0] : reply.readNBytes(REPLY_BYTES);
      boolean explains =
          String.valueOf(request.getContentType()).startsWith("application/problem+json");
      long retryAfterMs = TimeUnit.SECONDS.toMillis(request.getHeaderFieldInt("Retry-After", 1));
      return new Reply(
          status,
          explains ? new String(content, UTF_8) : "",
          Math.max(LEAST_PAUSE_MS, retryAfterMs));
    }
  }
}
