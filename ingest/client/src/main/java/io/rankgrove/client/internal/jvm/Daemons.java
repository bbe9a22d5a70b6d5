package io.rankgrove.client.internal.jvm;

/** Starts threads that do not keep the JVM alive. */
public final class Daemons {
  private Daemons() {}

  public static Thread start(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
