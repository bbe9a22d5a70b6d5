package io.rankgrove.model.internal.catalog;

import io.rankgrove.model.RejectReason;
import io.rankgrove.model.internal.base.TextMaps;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What users have said of a job after it was sent, or ask to change. It stands apart from the job's
 * data, so no fragment can undo it, and a rename moves nothing.
 *
 * @param version rises with each edit of the job; 0 in a request
 * @param name empty if none is given
 * @param parameters they take the place of the senders'; an empty value removes one
 */
public record JobEdits(long version, String name, Pin pin, Map<String, String> parameters) {
  public static final JobEdits NONE = new JobEdits(0, "", Pin.UNSAID, Map.of());

  /** The most characters of names and values in all. */
  public static final int MAX_PARAMETERS_LENGTH = 16_000;

  /** The ordinals are stored. */
  public enum Pin {
    UNSAID,
    PINNED,
    UNPINNED
  }

  public static JobEdits ofName(String name) {
    return new JobEdits(0, name, Pin.UNSAID, Map.of());
  }

  public static JobEdits ofPin(boolean pinned) {
    return new JobEdits(0, "", pinned ? Pin.PINNED : Pin.UNPINNED, Map.of());
  }

  public static JobEdits ofParameters(Map<String, String> parameters) {
    return new JobEdits(0, "", Pin.UNSAID, parameters);
  }

  public boolean isEmpty() {
    return name.isEmpty() && pin == Pin.UNSAID && parameters.isEmpty();
  }

  /**
   * The next version. An empty request takes all edits back.
   *
   * @throws InvalidFragmentException past the limit
   */
  public JobEdits then(JobEdits request) {
    JobEdits kept = request.isEmpty() ? NONE : this;
    Map<String, String> all = new TreeMap<>(kept.parameters);
    all.putAll(request.parameters);
    if (TextMaps.length(all) > MAX_PARAMETERS_LENGTH) {
      throw RejectReason.LIMIT_EXCEEDED.because(
          "the parameters that a job is given afterwards may have %,d characters in all, and these"
              + " would have %,d; give fewer or shorter ones",
          MAX_PARAMETERS_LENGTH, TextMaps.length(all));
    }
    return new JobEdits(
        version + 1,
        request.nameOr(kept.name),
        request.pin == Pin.UNSAID ? kept.pin : request.pin,
        Collections.unmodifiableMap(all));
  }

  /** Partitions hear of an edit one after another, and it holds from the first on. */
  public JobEdits latest(JobEdits other) {
    return other.version > version ? other : this;
  }

  public String nameOr(String sentAs) {
    return name.isEmpty() ? sentAs : name;
  }

  public boolean isPinned(boolean otherwise) {
    return pin == Pin.UNSAID ? otherwise : pin == Pin.PINNED;
  }

  /** The job's parameters, given those of its senders. */
  public Map<String, String> applyTo(Map<String, String> sent) {
    if (parameters.isEmpty()) {
      return sent;
    }
    Map<String, String> all = new TreeMap<>(sent);
    parameters.forEach(
        (key, value) -> all.compute(key, (same, was) -> value.isEmpty() ? null : value));
    return Collections.unmodifiableMap(all);
  }
}
