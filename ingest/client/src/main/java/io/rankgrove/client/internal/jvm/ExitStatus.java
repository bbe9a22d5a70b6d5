package io.rankgrove.client.internal.jvm;

import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Learns the status of {@link System#exit}, which the JVM gives to no shutdown hook. Thread-safe.
 */
public final class ExitStatus {
  private static final int FIRST_RELEASE_WITH_LOG = 21;
  private static final AtomicReference<@Nullable Exit> EXIT = new AtomicReference<>();
  private static final CountDownLatch READABLE = new CountDownLatch(1);

  /** The code is the low byte of the status, which is all that the parent sees. */
  record Exit(int code, long timeMs) {}

  private ExitStatus() {}

  static void follow() {
    if (Runtime.version().feature() >= FIRST_RELEASE_WITH_LOG && !isJdkOpen()) {
      FromLog.follow();
      READABLE.countDown();
    } else {
      try {
        Runtime.getRuntime().addShutdownHook(new FromStack());
      } catch (IllegalStateException exiting) {
        READABLE.countDown();
      }
    }
  }

  /** For a thread that is about to exit. Only the first exit counts. */
  public static void announce(int status) {
    if (!hasBegun()) {
      note(status);
    }
  }

  /** Whether the shutdown hooks are running. */
  public static boolean hasBegun() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException running) {
      return true;
    }
  }

  /** For a shutdown hook, which may have been started before the one that reads the status. */
  static Optional<Exit> await() {
    try {
      var unused = READABLE.await(1, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return Optional.ofNullable(EXIT.get());
  }

  /** The agent opens it, so that it need not start the JDK's logging before the program does. */
  private static boolean isJdkOpen() {
    return Object.class.getModule().isOpen("java.lang", ExitStatus.class.getModule());
  }

  private static void note(int status) {
    EXIT.compareAndSet(null, new Exit(status & 0xFF, System.currentTimeMillis()));
  }

  private static final class FromLog extends Handler {
    private static final Pattern STATUS = Pattern.compile("called with status: (-?\\d+)");

    /** Held, because a logger that is collected forgets its handlers. */
    private static final Logger RUNTIME = Logger.getLogger("java.lang.Runtime");

    static void follow() {
      if (!RUNTIME.isLoggable(Level.FINE)) {
        RUNTIME.setLevel(Level.FINE);
        RUNTIME.setUseParentHandlers(false);
      }
      RUNTIME.addHandler(new FromLog());
    }

    @Override
    public void publish(LogRecord entry) {
      Matcher status = STATUS.matcher(String.valueOf(entry.getMessage()));
      if (status.find()) {
        announce(Integer.parseInt(status.group(1)));
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }

  /**
   * A shutdown hook, which the exiting thread starts while the status is an argument on its stack.
   * Reading that takes internals of the JDK: a way in that releases 17 to 20 have, or else the
   * agent's.
   */
  private static final class FromStack extends Thread {
    FromStack() {
      super("rankgrove-exit-status");
    }

    @Override
    public synchronized void start() {
      try {
        status().ifPresent(ExitStatus::note);
      } catch (Throwable unknown) {
        // Anything thrown here would keep the program's own hooks from running.
      }
      READABLE.countDown();
      super.start();
    }

    /** Empty if a signal or the end of the last thread has begun the shutdown. */
    private static Optional<Integer> status() throws Throwable {
      if (StackWalker.getInstance().walk(frames -> frames.noneMatch(isExitOf("Runtime")))) {
        return Optional.empty();
      }
      Lookup jdk = lookupOfTheJdk();
      Class<?> liveFrame = Class.forName("java.lang.LiveStackFrame");
      Class<?> slot = Class.forName("java.lang.LiveStackFrame$PrimitiveSlot");
      MethodHandle walker =
          jdk.findStatic(liveFrame, "getStackWalker", MethodType.methodType(StackWalker.class));
      MethodHandle locals =
          jdk.findVirtual(liveFrame, "getLocals", MethodType.methodType(Object[].class));
      MethodHandle value = jdk.findVirtual(slot, "longValue", MethodType.methodType(long.class));
      StackFrame exit =
          ((StackWalker) walker.invoke())
              .walk(frames -> frames.filter(isExitOf("Shutdown")).findFirst())
              .orElseThrow();
      long word = (long) value.invoke(((Object[]) locals.invoke(exit))[0]);
      return Optional.of(
          (int) (ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? word >> 32 : word));
    }

    private static Predicate<StackFrame> isExitOf(String className) {
      return frame ->
          frame.getClassName().equals("java.lang." + className)
              && frame.getMethodName().equals("exit");
    }

    private static Lookup lookupOfTheJdk() throws ReflectiveOperationException {
      if (isJdkOpen()) {
        return MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup());
      }
      Class<?> type = Class.forName("sun.misc.Unsafe");
      Field instance = type.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      Object unsafe = instance.get(null);
      Field lookup = Lookup.class.getDeclaredField("IMPL_LOOKUP");
      Object base = type.getMethod("staticFieldBase", Field.class).invoke(unsafe, lookup);
      Object offset = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, lookup);
      return (Lookup)
          type.getMethod("getObject", Object.class, long.class).invoke(unsafe, base, offset);
    }
  }
}
