package io.rankgrove.server.access;

import io.javalin.security.RouteRole;

/**
 * What a caller may do. A route that lists permissions takes any one of them. Of the others, a GET
 * needs {@link #READ} and the rest {@link #MANAGE}, so a new route is closed until it says so.
 */
public enum Permission implements RouteRole {
  READ,
  SEND,
  /** To delete and edit jobs, and to ask as another instance. */
  MANAGE
}
