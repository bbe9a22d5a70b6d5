package io.rankgrove.cli.jvm;

import java.io.IOException;
import java.nio.channels.Selector;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.logging.LogManager;

/** Knows nothing of Rankgrove, and does what its arguments say, in their order. */
public final class PlainProgram {
  /** Keeps the compiler from removing the loops. */
  static volatile long result;

  private PlainProgram() {}

  /** Takes effect only if nothing has started the JDK's logging before {@code main}. */
  public static final class OwnLogManager extends LogManager {}

  public static void main(String[] steps) throws Exception {
    for (String step : steps) {
      String[] parts = step.split("=", -1);
      int number = parts.length > 1 ? Integer.parseInt(parts[1]) : 0;
      switch (parts[0]) {
        case "compute" -> compute(number);
        case "deep" -> descend(200, number);
        case "nap" -> nap(number);
        case "select" -> select(number);
        case "worker" -> startWorker();
        case "pool" -> CompletableFuture.runAsync(() -> compute(number)).join();
        case "look" -> lookAround();
        case "exit" -> System.exit(number);
        case "throw" -> throw new IllegalStateException("as told");
        default -> System.out.println(step);
      }
    }
  }

  /** Asks for the time seldom, since JFR cannot sample that call. */
  static void compute(int ms) {
    long endNs = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(ms);
    for (long state = 1; System.nanoTime() - endNs < 0; result = state) {
      for (int i = 0; i < 100_000; i++) {
        state = state * 6364136223846793005L + (state >>> 17) + i;
      }
    }
  }

  static void nap(int ms) throws InterruptedException {
    Thread.sleep(ms);
  }

  private static void descend(int levels, int ms) {
    if (levels == 0) {
      compute(ms);
    } else {
      descend(levels - 1, ms);
    }
  }

  /** Blocks in native code, where the JVM calls a thread runnable. */
  private static void select(int ms) throws IOException {
    try (Selector nothing = Selector.open()) {
      nothing.select(ms);
    }
  }

  private static void startWorker() {
    Thread worker = new Thread(PlainProgram::awaitWork);
    worker.setDaemon(true);
    worker.start();
  }

  private static void awaitWork() {
    new CompletableFuture<Void>().join();
  }

  private static void lookAround() {
    System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
    System.out.println(LogManager.getLogManager().getClass().getSimpleName());
    System.out.println(ClassLoader.getSystemResource("org/apache/avro/Schema.class"));
  }
}
