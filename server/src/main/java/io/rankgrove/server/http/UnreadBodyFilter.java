package io.rankgrove.server.http;

import io.javalin.http.Header;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Discards the rest of a body after its refusal has gone out. Most clients read no answer until
 * they have sent all, and would otherwise see only a broken connection. It stands behind {@link
 * AccessFilter}, so that a stranger cannot hold a thread this way.
 */
final class UnreadBodyFilter extends HttpFilter {
  private static final Logger LOG = LoggerFactory.getLogger(UnreadBodyFilter.class);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int BUFFER_BYTES = 64 << 10;

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain rest)
      throws IOException, ServletException {
    rest.doFilter(request, response);
    // A client that asks before it sends also listens while it does.
    if (response.getStatus() >= HttpServletResponse.SC_BAD_REQUEST
        && request.getHeader(Header.EXPECT) == null) {
      discard(request.getInputStream());
    }
  }

  private static void discard(InputStream body) {
    long giveUpNs = System.nanoTime() + PATIENCE.toNanos();
    byte[] buffer = new byte[BUFFER_BYTES];
    try {
      boolean ended = false;
      while (!ended && System.nanoTime() - giveUpNs < 0) {
        ended = body.read(buffer) < 0;
      }
    } catch (IOException e) {
      LOG.debug("The client left with its refusal", e);
    }
  }
}
