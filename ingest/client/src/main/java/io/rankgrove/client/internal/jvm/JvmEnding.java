package io.rankgrove.client.internal.jvm;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds out how the JVM ends, without taking over any signal. A failure is given as the value of
 * {@link io.rankgrove.model.Fragment#FAILURE}. Thread-safe.
 */
public final class JvmEnding {
  private static final Pattern SIGNAL_THREAD = Pattern.compile("(SIG\\w+) handler");
  private static final AtomicBoolean WATCHING = new AtomicBoolean();
  private static final Set<Consumer<String>> LISTENERS = ConcurrentHashMap.newKeySet();
  private static volatile @Nullable String uncaught;

  private JvmEnding() {}

  /** The listener hears of an exception that ends the main thread, which others may outlive. */
  public static void watch(Consumer<String> listener) {
    LISTENERS.add(listener);
    if (!WATCHING.getAndSet(true)) {
      Thread.getAllStackTraces().entrySet().stream()
          .filter(JvmEnding::isMainThread)
          .forEach(main -> chainHandler(main.getKey()));
      ExitStatus.follow();
    }
  }

  public static void unwatch(Consumer<String> listener) {
    LISTENERS.remove(listener);
  }

  /** The exception or the exit code with which the program has failed, once it is exiting. */
  public static Optional<String> failure() {
    Optional<ExitStatus.Exit> exit = ExitStatus.await();
    if (exit.isPresent() && exit.get().code() == 0) {
      return Optional.empty();
    }
    return Optional.ofNullable(uncaught)
        .or(() -> exit.map(it -> "exit:" + it.code() + " " + it.timeMs()));
  }

  /** The signal that began the shutdown. The JVM runs the hooks on a thread named after it. */
  public static Optional<String> signal() {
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
}
