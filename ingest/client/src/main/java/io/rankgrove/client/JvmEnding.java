package io.rankgrove.client;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds out how the JVM ends, without taking over any signal. A failure is given as the value of
 * {@link io.rankgrove.model.Fragment#FAILURE}. Thread-safe.
 */
final class JvmEnding {
  private static final Pattern SIGNAL_THREAD = Pattern.compile("(SIG\\w+) handler");
  private static final AtomicBoolean WATCHING = new AtomicBoolean();
  private static final Set<Consumer<String>> LISTENERS = ConcurrentHashMap.newKeySet();
  private static final AtomicReference<@Nullable Exit> EXIT = new AtomicReference<>();
  private static volatile @Nullable String uncaught;

  private record Exit(int code, long timeMs) {}

  private JvmEnding() {}

  /** The listener hears of an exception that ends the main thread, which others may outlive. */
  static void watch(Consumer<String> listener) {
    LISTENERS.add(listener);
    if (!WATCHING.getAndSet(true)) {
      Thread.getAllStackTraces().entrySet().stream()
          .filter(JvmEnding::isMainThread)
          .forEach(main -> chainHandler(main.getKey()));
      if (Runtime.version().feature() >= ExitLog.FIRST_RELEASE) {
        ExitLog.follow();
      }
    }
  }

  static void unwatch(Consumer<String> listener) {
    LISTENERS.remove(listener);
  }

  /** Only the first exit counts, and the parent sees only the low byte of its status. */
  static void noteExit(int status) {
    if (!hasBegun()) {
      EXIT.compareAndSet(null, new Exit(status & 0xFF, System.currentTimeMillis()));
    }
  }

  /** Whether the shutdown hooks are running. */
  static boolean hasBegun() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException running) {
      return true;
    }
  }

  /** The exception or the exit code with which the program has failed. */
  static Optional<String> failure() {
    Exit exit = EXIT.get();
    if (exit != null && exit.code == 0) {
      return Optional.empty();
    }
    return Optional.ofNullable(uncaught)
        .or(() -> Optional.ofNullable(exit).map(it -> "exit:" + it.code + " " + it.timeMs));
  }

  /** The signal that began the shutdown. The JVM runs the hooks on a thread named after it. */
  static Optional<String> signal() {
    return Thread.getAllStackTraces().entrySet().stream()
        .filter(thread -> isIn(thread.getValue(), "java.lang.Terminator"))
        .filter(thread -> isIn(thread.getValue(), "java.lang.ApplicationShutdownHooks"))
        .map(thread -> SIGNAL_THREAD.matcher(thread.getKey().getName()))
        .filter(Matcher::matches)
        .map(name -> "signal:" + name.group(1) + " " + System.currentTimeMillis())
        .findFirst();
  }

  private static boolean isIn(StackTraceElement[] stack, String className) {
    return Arrays.stream(stack).anyMatch(frame -> frame.getClassName().startsWith(className));
  }

  private static boolean isMainThread(Map.Entry<Thread, StackTraceElement[]> thread) {
    StackTraceElement[] stack = thread.getValue();
    return thread.getKey().getName().equals("main")
        || (stack.length > 0 && stack[stack.length - 1].getMethodName().equals("main"));
  }

  /** The former handler goes first, since it may end the JVM with a status of its choice. */
  private static void chainHandler(Thread main) {
    Thread.UncaughtExceptionHandler former = main.getUncaughtExceptionHandler();
    main.setUncaughtExceptionHandler(
        (thread, thrown) -> {
          String failure =
              "exception:" + thrown.getClass().getName() + " " + System.currentTimeMillis();
          uncaught = failure;
          try {
            former.uncaughtException(thread, thrown);
          } finally {
            LISTENERS.forEach(listener -> listener.accept(failure));
          }
        });
  }

  /** The JVM gives the status of {@link System#exit} to nothing but this logger. */
  private static final class ExitLog extends Handler {
    static final int FIRST_RELEASE = 21;

    private static final Pattern STATUS = Pattern.compile("called with status: (-?\\d+)");

    /** Held, because a logger that is collected forgets its handlers. */
    private static final Logger RUNTIME = Logger.getLogger("java.lang.Runtime");

    static void follow() {
      if (!RUNTIME.isLoggable(Level.FINE)) {
        RUNTIME.setLevel(Level.FINE);
        RUNTIME.setUseParentHandlers(false);
      }
      RUNTIME.addHandler(new ExitLog());
    }

    @Override
    public void publish(LogRecord entry) {
      Matcher status = STATUS.matcher(String.valueOf(entry.getMessage()));
      if (status.find()) {
        noteExit(Integer.parseInt(status.group(1)));
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
