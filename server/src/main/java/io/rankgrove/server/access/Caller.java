package io.rankgrove.server.access;

import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import jakarta.servlet.ServletRequest;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/**
 * Someone whom the server has let in.
 *
 * @param description how they were recognised and from where, for the log
 */
public record Caller(String description, Set<Permission> permissions) {
  private static final String ATTRIBUTE = Caller.class.getName();

  public static Caller withAllPermissions(String description) {
    return new Caller(description, EnumSet.allOf(Permission.class));
  }

  /** The caller of any route but the probes and the page's files. */
  public static Caller of(Context request) {
    return requireNonNull(request.attribute(ATTRIBUTE));
  }

  public void attachTo(ServletRequest request) {
    request.setAttribute(ATTRIBUTE, this);
  }

  /** Refuses with 403 unless the caller has one of the permissions. */
  public void requireAny(Set<?> needed) {
    if (Collections.disjoint(permissions, needed)) {
      throw new ForbiddenResponse(
          "this token can only %s; to %s, use %s"
              .formatted(
                  permissions.contains(Permission.READ) ? "read" : "send",
                  action(needed),
                  needed.contains(Permission.MANAGE)
                      ? "the server's full token, or none as the owner of a server that has none"
                      : "a token that allows it"));
    }
  }

  private static String action(Set<?> needed) {
    if (needed.contains(Permission.READ)) {
      return "read jobs";
    }
    return needed.contains(Permission.SEND) ? "send data" : "delete, replace or manage jobs";
  }
}
