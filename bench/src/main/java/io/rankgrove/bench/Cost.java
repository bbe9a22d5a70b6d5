package io.rankgrove.bench;

import java.time.Duration;

/** What some work took: the CPU time of a whole process, and the wall time. */
record Cost(Duration cpu, Duration wall) {
  static final Cost NONE = new Cost(Duration.ZERO, Duration.ZERO);

  private static final Duration IDLE_PERIOD = Duration.ofMillis(300);
  private static final Duration IDLE_CPU = IDLE_PERIOD.dividedBy(10);
  private static final int MAX_PERIODS = 30;

  interface Work {
    void run() throws InterruptedException;
  }

  /** Of this process. */
  static Cost of(Work work, Duration settleTime) throws InterruptedException {
    return of(ProcessHandle.current(), work, settleTime);
  }

  /**
   * The CPU time includes what the work leaves to background threads, such as compaction.
   *
   * @param settleTime how long to wait after the work for such background work to start
   */
  static Cost of(ProcessHandle process, Work work, Duration settleTime)
      throws InterruptedException {
    Duration cpuBefore = cpuOnceIdle(process);
    long startNs = System.nanoTime();
    work.run();
    Duration wall = Duration.ofNanos(System.nanoTime() - startNs);
    Thread.sleep(settleTime.toMillis());
    return new Cost(cpuOnceIdle(process).minus(cpuBefore), wall);
  }

  Cost plus(Cost other) {
    return new Cost(cpu.plus(other.cpu), wall.plus(other.wall));
  }

  double perCpuSecond(long count) {
    return count * 1e9 / cpu.toNanos();
  }

  double perSecond(long count) {
    return count * 1e9 / wall.toNanos();
  }

  /** Waits until the process is idle, and returns its CPU time before that idle period. */
  static Duration cpuOnceIdle(ProcessHandle process) throws InterruptedException {
    Duration before = Processes.cpu(process);
    for (int period = 0; period < MAX_PERIODS; period++) {
      Thread.sleep(IDLE_PERIOD.toMillis());
      Duration after = Processes.cpu(process);
      if (after.minus(before).compareTo(IDLE_CPU) <= 0) {
        break;
      }
      before = after;
    }
    return before;
  }
}
