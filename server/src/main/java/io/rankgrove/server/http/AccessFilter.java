package io.rankgrove.server.http;

import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HandlerType;
import io.javalin.http.Header;
import io.javalin.http.HttpResponseException;
import io.rankgrove.client.internal.local.LocalMachine;
import io.rankgrove.server.access.Caller;
import io.rankgrove.server.access.OwnerCheck;
import io.rankgrove.server.access.Permission;
import io.rankgrove.server.routes.PageRoutes;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Turns away strangers, callers whose token does not allow a route, and the requests that a foreign
 * web page makes a browser send.
 */
final class AccessFilter extends HttpFilter {
  /** Probes of a supervisor carry no token, and name the server as they like. */
  private static final Set<String> OPEN_PATHS = Set.of("/health/live", "/health/ready");

  private static final Pattern ANY_ADDRESS = Pattern.compile("\\d+(\\.\\d+){3}|\\[[0-9a-f:.]+]");
  private static final Pattern LOOPBACK_ADDRESS = Pattern.compile("127(\\.\\d+){3}|\\[[0:]+:1]");

  private final HttpSettings settings;
  private final Callers callers;
  private final Pattern addresses;

  AccessFilter(HttpSettings settings) {
    this.settings = settings;
    callers = new Callers(settings.tokens(), new OwnerCheck(LocalMachine.current().sockets()));
    addresses =
        settings.address().getAddress().isLoopbackAddress() ? LOOPBACK_ADDRESS : ANY_ADDRESS;
  }

  /** Runs once the route is known, so that no spelling of a path can pass for another. */
  static void checkPermission(Context request) {
    String path = request.req().getRequestURI();
    if (OPEN_PATHS.contains(path) || PageRoutes.isOfPage(path)) {
      return;
    }
    boolean reads = request.method().equals(HandlerType.GET);
    Caller.of(request)
        .requireAny(
            request.routeRoles().isEmpty()
                ? Set.of(reads ? Permission.READ : Permission.MANAGE)
                : request.routeRoles());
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
          callers.identify(request, response).attachTo(request);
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
}
