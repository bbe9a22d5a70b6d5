package io.rankgrove.cli;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Uses as many percent of a core as its argument says, however loaded the machine is. */
final class BusyMain {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static volatile long turns;

  private BusyMain() {}

  public static void main(String[] arguments) throws InterruptedException {
    System.out.println("started " + System.currentTimeMillis() + ".");
    double share = Integer.parseInt(arguments[0]) / 100.0;
    long startNs = System.nanoTime() - (long) (THREADS.getCurrentThreadCpuTime() / share);
    while (true) {
      Thread.sleep(200);
      computeUntil((long) (share * (double) (System.nanoTime() - startNs)));
    }
  }

  private static void computeUntil(long cpuNs) {
    while (THREADS.getCurrentThreadCpuTime() < cpuNs) {
      long value = turns;
      for (int i = 0; i < 1_000_000; i++) {
        value = value * 31 + i;
      }
      turns = value;
    }
  }
}
