package io.rankgrove.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Header;
import io.javalin.http.HttpResponseException;
import io.javalin.http.UnauthorizedResponse;
import io.rankgrove.server.routes.PageRoutes;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Turns away requests without the token, and those that a foreign web page makes a browser send.
 */
final class AccessFilter extends HttpFilter {
  /** Probes of a supervisor carry no token, and name the server as they like. */
  private static final Set<String> OPEN_PATHS = Set.of("/health/live", "/health/ready");

  private static final Pattern ANY_ADDRESS = Pattern.compile("\\d+(\\.\\d+){3}|\\[[0-9a-f:.]+]");
  private static final Pattern LOOPBACK_ADDRESS = Pattern.compile("127(\\.\\d+){3}|\\[[0:]+:1]");
  private static final String BEARER = "Bearer ";

  private final HttpSettings settings;
  private final Pattern addresses;

  AccessFilter(HttpSettings settings) {
    this.settings = settings;
    addresses =
        settings.address().getAddress().isLoopbackAddress() ? LOOPBACK_ADDRESS : ANY_ADDRESS;
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain rest)
      throws IOException, ServletException {
    try {
      checkOrigin(request);
      if (!OPEN_PATHS.contains(request.getRequestURI())) {
        checkHost(request.getServerName().toLowerCase(Locale.ROOT));
        if (!PageRoutes.isOfPage(request.getRequestURI())) {
          checkToken(Objects.toString(request.getHeader(Header.AUTHORIZATION), ""));
        }
      }
    } catch (HttpResponseException refusal) {
      ProblemDetails.answer(response, refusal);
      return;
    }
    rest.doFilter(request, response);
  }

  /** A page can have its own name resolve to this server, and is then of the same origin. */
  private void checkHost(String host) {
    if (!host.equals("localhost")
        && !addresses.matcher(host).matches()
        && settings.hostNames().stream().noneMatch(host::equalsIgnoreCase)) {
      throw new ForbiddenResponse(
          "this server does not go by the name '%s'; if it should, start it with --allow-host"
              .formatted(host));
    }
  }

  /** Browsers send no Origin with a plain GET, such as an image's. Following a link is allowed. */
  private static void checkOrigin(HttpServletRequest request) {
    String origin = request.getHeader(Header.ORIGIN);
    boolean foreign;
    if (origin != null) {
      foreign =
          !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader(Header.HOST));
    } else {
      foreign =
          Objects.toString(request.getHeader("Sec-Fetch-Site"), "").endsWith("-site")
              && !"document".equals(request.getHeader("Sec-Fetch-Dest"));
    }
    if (foreign) {
      throw new ForbiddenResponse("requests from pages of other origins are refused");
    }
  }

  private void checkToken(String authorization) {
    String token = settings.token();
    if (token == null) {
      return;
    }
    if (!authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      throw new UnauthorizedResponse(
          "the server needs its token; set RANKGROVE_TOKEN, or send 'Authorization: Bearer TOKEN'");
    }
    byte[] given = authorization.substring(BEARER.length()).strip().getBytes(UTF_8);
    if (!MessageDigest.isEqual(given, token.getBytes(UTF_8))) {
      throw new UnauthorizedResponse(
          "the token is wrong; give the one that 'rankgrove serve' was started with");
    }
  }
}
