package io.rankgrove.client.internal.jvm;

/**
 * The recorder's warnings. The logger is looked up only for one, since that starts the JDK's
 * logging, which a program may still want to set up in its {@code main}.
 */
public final class RecorderLog {
  private RecorderLog() {}

  public static void warn(String message) {
    if (ExitStatus.hasBegun()) {
      // The JDK's logging closes its handlers in a shutdown hook of its own.
      System.err.println(message);
    } else {
      System.getLogger("io.rankgrove.client.Recorder").log(System.Logger.Level.WARNING, message);
    }
  }
}
