package io.rankgrove.broker;

import java.net.InetSocketAddress;

/** Decides on each new connection, before a byte of it is read. Called by several threads. */
@FunctionalInterface
public interface ConnectionGuard {
  ConnectionGuard NONE = (client, server) -> true;

  boolean admits(InetSocketAddress client, InetSocketAddress server);
}
