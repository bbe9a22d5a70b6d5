package io.rankgrove.merge.internal.topology;

import io.rankgrove.model.InvalidFragmentException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one job from stopping the merger for good. A failure ends its stream thread, whose
 * successor starts from the last commit; that alone mends a lack of memory that was another's
 * doing. Work that has failed twice in the same place is not tried again. Thread-safe.
 */
public final class JobFailures {
  private static final Logger LOG = LoggerFactory.getLogger(JobFailures.class);
  private static final int ATTEMPTS = 2;
  private static final long IN_REPLAY = -1;
  private static final long IN_PUBLICATION = -2;

  /** A failure that cannot recur for ever, and so is no reason to stop. */
  public static final class Attributed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Attributed(String job, Throwable cause) {
      super("the merger failed on job '" + job + "'", cause);
    }
  }

  /** One record of a job, all those that a partition replays, or its summing up there. */
  record Place(String job, int partition, long offset) {
    static Place inReplay(String job, int partition) {
      return new Place(job, partition, IN_REPLAY);
    }

    static Place inPublication(String job, int partition) {
      return new Place(job, partition, IN_PUBLICATION);
    }
  }

  private record Failure(int count, Throwable cause) {}

  private final Map<Place, Failure> failures = new ConcurrentHashMap<>();

  /** Null if the work may be tried. */
  @Nullable Throwable repeatedAt(Place place) {
    Failure failure = failures.isEmpty() ? null : failures.get(place);
    return failure == null || failure.count < ATTEMPTS ? null : failure.cause;
  }

  /** The same, as a warning for a job that must be set aside. */
  @Nullable String reasonToSetAside(Place place) {
    Throwable cause = repeatedAt(place);
    if (cause == null) {
      return null;
    }
    return ("the job was set aside, since the merger failed on it twice (%s); it %s, and some of its"
            + " ranks take no more until it is deleted")
        .formatted(
            cause instanceof OutOfMemoryError
                ? "the heap was too small, so give the server more with JAVA_OPTS=-Xmx"
                : cause + ", which the server's log has in full",
            place.offset == IN_REPLAY
                ? "lacks some of its latest data"
                : "keeps the data from before that");
  }

  /** Runs the work, and counts any failure against the place that is not a refusal or Kafka's. */
  void blame(Place place, Runnable work) {
    try {
      work.run();
    } catch (InvalidFragmentException | KafkaException | NotReadyException e) {
      throw e;
    } catch (RuntimeException | VirtualMachineError e) {
      failures.merge(place, new Failure(1, e), (before, now) -> new Failure(before.count + 1, e));
      LOG.error(
          "The merger failed on job '{}', and starts again from its last commit", place.job, e);
      throw new Attributed(place.job, e);
    }
  }

  /** The work has succeeded, so an earlier failure there was no fault of the job. */
  void passed(Place place) {
    failures.remove(place);
  }

  void replayed(int partition) {
    failures.keySet().removeIf(place -> place.partition == partition && place.offset == IN_REPLAY);
  }

  /** A new job of that name starts with a clean record. */
  void deleted(String job, int partition) {
    passed(Place.inReplay(job, partition));
    passed(Place.inPublication(job, partition));
  }
}
