package io.rankgrove.merge.internal.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.streams.processor.api.ProcessingContext;

/**
 * The timers of one life of a processor. Kafka Streams keeps a task's punctuations when it closes
 * and revives the task, so they must be cancelled with the processor. Used by the task's thread.
 */
final class TaskTimers implements AutoCloseable {
  /** Runs one action when its time has come. */
  static final class Alarm {
    private static final String ONLY_ENTRY = "";

    private final JobScheduler scheduler;

    private Alarm(JobScheduler scheduler) {
      this.scheduler = scheduler;
    }

    /** Unless it is set for an earlier time. */
    void ringBy(long dueMs) {
      scheduler.add(ONLY_ENTRY, dueMs);
    }

    /** Whenever it was set for before. */
    void ringAt(long dueMs) {
      scheduler.move(ONLY_ENTRY, dueMs);
    }
  }

  private final ProcessingContext context;
  private final List<JobScheduler> schedulers = new ArrayList<>();

  TaskTimers(ProcessingContext context) {
    this.context = context;
  }

  long nowMs() {
    return context.currentSystemTimeMs();
  }

  JobScheduler perJob(Consumer<String> action) {
    JobScheduler scheduler = new JobScheduler(context, action);
    schedulers.add(scheduler);
    return scheduler;
  }

  Alarm alarm(Runnable action) {
    return new Alarm(perJob(unused -> action.run()));
  }

  @Override
  public void close() {
    schedulers.forEach(JobScheduler::stopTimer);
  }
}
