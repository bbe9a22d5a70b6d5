package io.rankgrove.server.pressure;

import io.rankgrove.intake.Intake;
import io.rankgrove.intake.RecordBody;
import io.rankgrove.intake.Submission;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.RecordAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;

/**
 * The server's way to Kafka, at the pace that {@link Admission} allows. A large request goes in
 * slices, so that other jobs' records get between them. Thread-safe.
 */
public final class PacedIntake {
  /** Merging a record costs about as much as this many bytes of numbers, however small it is. */
  private static final int RECORD_WEIGHT = 8 << 10;

  private static final int SLICE_WEIGHT = 4 << 20;
  private static final int MOST_ENDING_WEIGHT = 1 << 20;
  private static final int WRITERS = 16;
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_BACKLOG = Duration.ofDays(1);

  /** Kafka's producer blocks while its buffer is full or a partition has no leader. */
  private final Capacity writers =
      new Capacity(
          WRITERS,
          Duration.ofMinutes(1),
          () ->
              new OverloadedException(
                  OverloadedException.Shortage.BUSY,
                  "Kafka is slow to take records; send them again soon"));

  private final Topic topic;
  private final Admission admission;

  /** The fragments topic. Thread-safe. */
  public interface Topic {
    /** May block. With a patience of zero, all records are reported as pending. */
    Submission submit(List<byte[]> records, Duration patience);

    /** Whether all that has been stored so far, of any job, was merged in time. */
    CompletableFuture<Boolean> whenMerged(Duration timeout);

    /** Hears that records of this job were turned away. */
    default void refused(String job) {}
  }

  public PacedIntake(Topic topic, Admission admission) {
    this.topic = topic;
    this.admission = admission;
  }

  /** Throws {@link OverloadedException} if an upload of this size cannot start just now. */
  public void check(String job, long bytes) {
    admission.check(job, bytes);
  }

  /**
   * Starts to store records, or throws {@link OverloadedException}. They count for the job that has
   * most of them. Deletions alone are never refused.
   */
  public Submission submit(List<byte[]> records, Duration patience) {
    if (records.stream().allMatch(record -> InputRecords.jobDeletedBy(record).isPresent())) {
      return topic.submit(records, patience);
    }
    boolean isEnding =
        weight(records) <= MOST_ENDING_WEIGHT
            && records.stream().anyMatch(FragmentDecoder::endsRank);
    String job = heaviestJob(records);
    try {
      return submit(isEnding ? admission::admitEnding : admission::admit, job, records, patience);
    } catch (OverloadedException refusal) {
      topic.refused(job);
      throw refusal;
    }
  }

  /** For an upload that has passed {@link #check}. It blocks while the job has no room. */
  public Intake forUploadTo(String job) {
    AtomicBoolean begun = new AtomicBoolean();
    return (records, patience) -> {
      boolean isFirst = !begun.getAndSet(true);
      try {
        return submit(admission::resume, job, RecordBody.separate(records), patience).awaitReport();
      } catch (OverloadedException refusal) {
        throw isFirst ? refusal : refusal.afterPartialStore();
      }
    };
  }

  /**
   * Stores a small record that cleans up after a refusal, and so is never refused itself. It tries
   * until Kafka has it, but the result waits only for the first try.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a later try.
  public CompletableFuture<?> insist(byte[] record) {
    return writers
        .run(() -> topic.submit(List.of(record), Duration.ZERO))
        .thenCompose(Submission::stored)
        .handle(
            (stored, failure) -> {
              if (failure != null) {
                Futures.after(RETRY_PAUSE, () -> insist(record));
              }
              return failure == null;
            });
  }

  private Submission submit(
      BiFunction<String, Long, Admission.Permit> entry,
      String job,
      List<byte[]> records,
      Duration patience) {
    long deadlineNs = System.nanoTime() + patience.toNanos();
    Admission.Permit permit = entry.apply(job, weight(records));
    CompletableFuture<List<Submission>> submitted =
        CompletableFuture.completedFuture(new ArrayList<>());
    for (List<byte[]> slice : slices(records)) {
      submitted =
          submitted.thenCompose(
              earlier ->
                  permit
                      .next(weight(slice))
                      .thenCompose(turn -> write(slice, turn, patience, deadlineNs))
                      .exceptionallyCompose(
                          failure ->
                              CompletableFuture.failedFuture(
                                  earlier.isEmpty() ? failure : afterPartialStore(failure)))
                      .thenApply(
                          next -> {
                            earlier.add(next);
                            return earlier;
                          }));
    }
    CompletableFuture<Submission> whole =
        submitted
            .whenComplete((all, failure) -> permit.close())
            .thenApply(all -> all.stream().reduce(Submission.EMPTY, Submission::plus));
    return new Submission(
        whole.thenCompose(Submission::stored), whole.thenCompose(Submission::report));
  }

  private static Throwable afterPartialStore(Throwable failure) {
    return failure.getCause() instanceof OverloadedException refusal
        ? refusal.afterPartialStore()
        : failure;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The sender hears of a failure by the result.
  private CompletableFuture<Submission> write(
      List<byte[]> slice, Admission.Slice turn, Duration patience, long deadlineNs) {
    // A patience that has run out is not zero, or later slices could overtake earlier ones.
    CompletableFuture<Submission> submitted =
        writers.run(
            () ->
                topic.submit(
                    slice,
                    patience.isZero()
                        ? patience
                        : Duration.ofNanos(Math.max(1, deadlineNs - System.nanoTime()))));
    submitted
        .thenCompose(Submission::stored)
        .thenCompose(stored -> topic.whenMerged(LONGEST_BACKLOG))
        .whenComplete(
            (merged, failure) -> {
              if (failure == null) {
                turn.merged();
              } else {
                turn.withdraw();
              }
            });
    return submitted;
  }

  private static List<List<byte[]>> slices(List<byte[]> records) {
    List<List<byte[]>> slices = new ArrayList<>();
    long weight = SLICE_WEIGHT;
    for (byte[] record : records) {
      if (weight >= SLICE_WEIGHT) {
        slices.add(new ArrayList<>());
        weight = 0;
      }
      slices.get(slices.size() - 1).add(record);
      weight += record.length + RECORD_WEIGHT;
    }
    return slices;
  }

  private static long weight(List<byte[]> records) {
    return records.stream().mapToLong(record -> record.length + RECORD_WEIGHT).sum();
  }

  private static String heaviestJob(List<byte[]> records) {
    Map<String, Long> weights = new HashMap<>();
    records.forEach(
        record -> weights.merge(jobOf(record), (long) record.length + RECORD_WEIGHT, Long::sum));
    return Collections.max(weights.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  private static String jobOf(byte[] record) {
    try {
      return RecordAddress.of(record).job();
    } catch (InvalidFragmentException rejectedByTheMerger) {
      return "";
    }
  }
}
