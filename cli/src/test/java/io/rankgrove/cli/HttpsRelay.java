package io.rankgrove.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Passes posts with the right token on to the shared service, and can fail as that cannot. */
final class HttpsRelay implements AutoCloseable {
  static final String TOKEN = "the token";

  enum Mode {
    WORKS,
    LOSES_REPLIES,
    LOSES_REQUESTS
  }

  private final HttpClient client = HttpClient.newHttpClient();
  private final HttpsServer server;
  private final AtomicInteger requests = new AtomicInteger();
  private volatile Mode mode = Mode.WORKS;

  HttpsRelay(Certificates certificates) throws IOException, GeneralSecurityException {
    char[] password = Certificates.PASSWORD.toCharArray();
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(certificates.keyStore().toFile(), password), password);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.createContext("/", this::relay);
    server.start();
  }

  String url() {
    return "https://127.0.0.1:" + server.getAddress().getPort();
  }

  void become(Mode next) {
    mode = next;
    requests.set(0);
  }

  /** How many have come since the mode was set. */
  int requests() {
    return requests.get();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  /** Throwing makes the JDK's server drop the connection. */
  private void relay(HttpExchange exchange) throws IOException {
    Mode now = mode;
    byte[] body = exchange.getRequestBody().readAllBytes();
    int status = 401;
    if (now != Mode.LOSES_REQUESTS
        && ("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(SharedService.get().url() + exchange.getRequestURI()))
              .header("Content-Type", exchange.getRequestHeaders().getFirst("Content-Type"))
              .POST(HttpRequest.BodyPublishers.ofByteArray(body))
              .build();
      status =
          client.sendAsync(request, HttpResponse.BodyHandlers.discarding()).join().statusCode();
    }
    requests.incrementAndGet();
    if (now != Mode.WORKS) {
      throw new IOException("the server is away");
    }
    exchange.sendResponseHeaders(status, -1);
    exchange.close();
  }
}
