package io.rankgrove.bench;

import java.time.Duration;

/** What some work took: the CPU time of the whole process, and the time on the clock. */
record Cost(Duration cpu, Duration wall) {
  static final Cost NONE = new Cost(Duration.ZERO, Duration.ZERO);

  private static final Duration QUIET_SPELL = Duration.ofMillis(300);
  private static final Duration QUIET_CPU = QUIET_SPELL.dividedBy(10);
  private static final int MAX_SPELLS = 30;

  interface Work {
    void run() throws InterruptedException;
  }

  /**
   * The CPU time includes what the work leaves to background threads, such as compaction.
   *
   * @param aftermath how long after the work's end more of that may begin
   */
  static Cost of(Work work, Duration aftermath) throws InterruptedException {
    Duration cpuBefore = cpuOnceQuiet();
    long startNs = System.nanoTime();
    work.run();
    Duration wall = Duration.ofNanos(System.nanoTime() - startNs);
    Thread.sleep(aftermath.toMillis());
    return new Cost(cpuOnceQuiet().minus(cpuBefore), wall);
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

  /** The CPU time so far, less the last and quiet spell. */
  private static Duration cpuOnceQuiet() throws InterruptedException {
    Duration before = processCpu();
    for (int spell = 0; spell < MAX_SPELLS; spell++) {
      Thread.sleep(QUIET_SPELL.toMillis());
      Duration after = processCpu();
      if (after.minus(before).compareTo(QUIET_CPU) <= 0) {
        break;
      }
      before = after;
    }
    return before;
  }

  private static Duration processCpu() {
    return Processes.cpu(ProcessHandle.current());
  }
}
