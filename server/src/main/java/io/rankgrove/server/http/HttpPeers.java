package io.rankgrove.server.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.http.Header;
import io.rankgrove.merge.internal.Peers;
import io.rankgrove.server.routes.PeerRoutes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Asks other instances over their HTTP ports. All instances share the token or the owner, and all
 * or none use TLS.
 */
public final class HttpPeers implements Peers {

  private static final int CONNECT_TIMEOUT_MS = 2_000;
  private static final int SILENCE_TIMEOUT_MS = 5_000;

  private final String ownAddress;
  private final HttpSettings settings;

  /** Connections are kept alive per factory, so there must be just one. */
  private final @Nullable SSLSocketFactory sockets;

  public HttpPeers(String ownAddress, HttpSettings settings) {
    this.ownAddress = ownAddress;
    this.settings = settings;
    sockets = settings.tls() == null ? null : settings.tls().getSocketFactory();
  }

  @Override
  public String ownAddress() {
    return ownAddress;
  }

  @Override
  public InputStream ask(String address, byte[] request) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection)
            URI.create(settings.scheme() + "://" + address + PeerRoutes.PATH)
                .toURL()
                .openConnection(Proxy.NO_PROXY);
    if (connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(sockets);
    }
    if (settings.tokens().full() != null) {
      connection.setRequestProperty(Header.AUTHORIZATION, "Bearer " + settings.tokens().full());
    }
    connection.setRequestProperty(Header.CONTENT_TYPE, "application/octet-stream");
    connection.setInstanceFollowRedirects(false);
    connection.setConnectTimeout(CONNECT_TIMEOUT_MS);
    connection.setReadTimeout(SILENCE_TIMEOUT_MS);
    connection.setDoOutput(true);
    try (OutputStream body = connection.getOutputStream()) {
      body.write(request);
    }
    if (connection.getResponseCode() != HttpURLConnection.HTTP_OK) {
      throw new IOException(refusal(connection));
    }
    return connection.getInputStream();
  }

  private static String refusal(HttpURLConnection connection) throws IOException {
    try (InputStream problem = connection.getErrorStream()) {
      if (connection.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
        return "it has another token; give all instances the same";
      }
      return problem != null && ProblemDetails.CONTENT_TYPE.equals(connection.getContentType())
          ? new ObjectMapper().readTree(problem).path("detail").asText()
          : "HTTP status " + connection.getResponseCode();
    }
  }
}
