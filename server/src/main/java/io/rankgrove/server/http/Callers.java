package io.rankgrove.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Header;
import io.javalin.http.UnauthorizedResponse;
import io.rankgrove.server.access.Caller;
import io.rankgrove.server.access.OwnerCheck;
import io.rankgrove.server.access.OwnerCheck.Verdict;
import io.rankgrove.server.access.Permission;
import io.rankgrove.server.access.Tokens;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Objects;
import java.util.Set;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.jspecify.annotations.Nullable;

/** Finds out who sent a request: by its token, or else by the user behind its connection. */
final class Callers {
  private static final String BEARER = "Bearer ";
  private static final String BASIC = "Basic ";
  private static final String VERDICT = Verdict.class.getName();

  private final Tokens tokens;
  private final OwnerCheck owner;

  Callers(Tokens tokens, OwnerCheck owner) {
    this.tokens = tokens;
    this.owner = owner;
  }

  /** Throws 401 where a token would help, and else 403. */
  Caller identify(HttpServletRequest request, HttpServletResponse response) {
    String given = tokenOf(request);
    String from = " from " + request.getRemoteAddr();
    if (matches(given, tokens.full())) {
      return Caller.withAllPermissions("a holder of the token" + from);
    }
    if (matches(given, tokens.readOnly())) {
      return new Caller("a holder of the read-only token" + from, Set.of(Permission.READ));
    }
    if (matches(given, tokens.sendOnly())) {
      return new Caller("a holder of the send-only token" + from, Set.of(Permission.SEND));
    }
    if (tokens.full() != null) {
      throw new UnauthorizedResponse(tokenAdvice(given != null));
    }
    Verdict verdict = verdictOn(request);
    if (verdict == Verdict.OWNER) {
      return Caller.withAllPermissions("the user " + OwnerCheck.ownerName() + from);
    }
    // A new connection is judged anew.
    response.setHeader(Header.CONNECTION, "close");
    String only =
        "this server admits only the user who started it, %s%s"
            .formatted(
                OwnerCheck.ownerName(),
                verdict == Verdict.UNKNOWN ? ", and Linux does not say who is asking" : "");
    if (tokens.hasLimited()) {
      throw new UnauthorizedResponse(
          only
              + (given == null
                  ? "; others need one of its tokens in RANKGROVE_TOKEN, or as 'Authorization: Bearer TOKEN'"
                  : "; others need one of its tokens, and the token is wrong"));
    }
    throw new ForbiddenResponse(
        only
            + "; start your own with 'rankgrove serve --port 0 --kafka-port 0' and set RANKGROVE_SERVER to its address, or have this one started with a token");
  }

  private String tokenAdvice(boolean wasWrong) {
    if (tokens.generatedIn() != null) {
      return "%s; its owner has it in %s, to give in RANKGROVE_TOKEN or as 'Authorization: Bearer TOKEN'"
          .formatted(
              wasWrong ? "the token is wrong for this server" : "the server needs its token",
              tokens.generatedIn());
    }
    return wasWrong
        ? "the token is wrong; give the one that 'rankgrove serve' was started with"
        : "the server needs its token; set RANKGROVE_TOKEN, or send 'Authorization: Bearer TOKEN'";
  }

  private Verdict verdictOn(HttpServletRequest request) {
    ConnectionMetaData connection =
        ServletContextRequest.getServletContextRequest(request).getConnectionMetaData();
    if (connection.getAttribute(VERDICT) instanceof Verdict known) {
      return known;
    }
    Verdict verdict =
        connection.getRemoteSocketAddress() instanceof InetSocketAddress client
                && connection.getLocalSocketAddress() instanceof InetSocketAddress server
            ? owner.judge(client, server)
            : Verdict.UNKNOWN;
    connection.setAttribute(VERDICT, verdict);
    return verdict;
  }

  /** Some agents know only basic authentication. The token is then the password of any user. */
  private static @Nullable String tokenOf(HttpServletRequest request) {
    String authorization = Objects.toString(request.getHeader(Header.AUTHORIZATION), "");
    if (authorization.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
      try {
        String encoded = authorization.substring(BASIC.length()).strip();
        String login = new String(Base64.getDecoder().decode(encoded), UTF_8);
        return login.substring(login.indexOf(':') + 1);
      } catch (IllegalArgumentException noBase64) {
        return "";
      }
    }
    return authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? authorization.substring(BEARER.length()).strip()
        : null;
  }

  private static boolean matches(@Nullable String given, @Nullable String token) {
    return given != null
        && token != null
        && MessageDigest.isEqual(given.getBytes(UTF_8), token.getBytes(UTF_8));
  }
}
