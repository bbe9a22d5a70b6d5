package io.rankgrove.client;

/** Starts threads that do not keep the JVM alive. */
final class Daemons {
  private Daemons() {}

  static Thread start(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
