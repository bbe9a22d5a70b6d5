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
 * doing. If it fails again in the same place, the job is set aside before that record. Thread-safe.
 */
public final class JobFailures {
  private static final Logger LOG = LoggerFactory.getLogger(JobFailures.class);
  private static final int ATTEMPTS = 2;
  private static final long ANY_OF_A_REPLAY = -1;

  /** A failure that cannot recur for ever, and so is no reason to stop. */
  public static final class Attributed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Attributed(String job, Throwable cause) {
      super("the merger failed on job '" + job + "'", cause);
    }
  }

  /** One record of a job, or all those that a partition replays. */
  record Place(String job, int partition, long offset) {
    static Place inReplay(String job, int partition) {
      return new Place(job, partition, ANY_OF_A_REPLAY);
    }
  }

  private record Failure(int count, String cause) {}

  private final Map<Place, Failure> failures = new ConcurrentHashMap<>();

  /** Null if the work may be tried. */
  @Nullable String reasonToSetAside(Place place) {
    Failure failure = failures.isEmpty() ? null : failures.get(place);
    if (failure == null || failure.count < ATTEMPTS) {
      return null;
    }
    return "the job was set aside, since the merger failed on it twice (%s); it %s, and takes no more until it is deleted"
        .formatted(
            failure.cause,
            place.offset == ANY_OF_A_REPLAY
                ? "lacks some of its latest data"
                : "keeps the data from before that");
  }

  /** Runs the work, and counts any failure against the place but a refusal or one of Kafka's. */
  void blame(Place place, Runnable work) {
    try {
      work.run();
    } catch (InvalidFragmentException | KafkaException e) {
      throw e;
    } catch (RuntimeException | VirtualMachineError e) {
      String cause =
          e instanceof OutOfMemoryError
              ? "the heap was too small, so give the server more with JAVA_OPTS=-Xmx"
              : e + ", which the server's log has in full";
      failures.merge(
          place, new Failure(1, cause), (before, now) -> new Failure(before.count + 1, cause));
      LOG.error(
          "The merger failed on job '{}', and starts again from its last commit", place.job, e);
      throw new Attributed(place.job, e);
    }
  }

  /** A new job of that name starts with a clean record. */
  void deleted(String job, int partition) {
    failures.remove(Place.inReplay(job, partition));
  }
}
