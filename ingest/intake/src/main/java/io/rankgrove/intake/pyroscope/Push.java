package io.rankgrove.intake.pyroscope;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.push.PushClaim;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Function;

/**
 * One profile, with all that says whose it is.
 *
 * @param fromNs not before {@code untilNs} if it is unknown
 * @param untilNs 0 if it is unknown
 * @param id what the sender calls this profile; may be empty
 */
record Push(
    PushLabels labels,
    PushedProfile profile,
    long fromNs,
    long untilNs,
    String id,
    PushOrigin origin,
    Habit habit) {
  private static final int LONGEST_HOST = 200;
  private static final long ANY_OVERLAP = Long.MAX_VALUE;

  /** What can be concluded from a sender's labels and times. */
  enum Habit {
    /** Its labels never change, and its profiles of one type never overlap. */
    AGENT,
    /** It profiles others. A set of labels is one target, with a profile for each process in it. */
    COLLECTOR,
    /** It may send a push for each value of a label, and its times may be a second off. */
    SCRIPT
  }

  /** The delta is sent even if it is empty, so that the process's sequences have no gap. */
  List<byte[]> records(Limits limits) {
    labels.rank().ifPresent(rank -> limits.check(Limit.RANKS, rank + 1L, "the rank count"));
    String host = ReadErrors.oneLine(labels.host().orElse(origin.address()));
    Map<String, String> metadata = labels.metadata();
    metadata.putAll(profile.notes());
    Function<String, String> sourceOf = sources();
    List<Fragment> fragments =
        profile.fragments(
            series ->
                Fragment.builder(labels.job(), sourceOf.apply(series), 0)
                    .host(host.substring(0, Math.min(host.length(), LONGEST_HOST)))
                    .metadata(metadata));
    fragments.forEach(limits::check);
    return fragments.stream().flatMap(fragment -> InputRecords.of(fragment).stream()).toList();
  }

  /** The push's claim for each series of its fragments. */
  private Function<String, String> sources() {
    OptionalInt rank = labels.rank();
    Map<String, String> places = labels.places();
    Map<String, String> processes = labels.processes();
    boolean labelsAreFixed =
        habit == Habit.COLLECTOR || (habit == Habit.AGENT && processes.isEmpty());
    boolean isAnonymous = !labelsAreFixed && places.isEmpty() && processes.isEmpty();
    long group =
        rank.isPresent()
            ? hash(rank.getAsInt())
            : hash(
                places.isEmpty() ? origin.address() : places,
                labelsAreFixed ? labels.ofEveryType() : processes,
                profile.processId());
    long endNs = untilNs > 0 ? untilNs : MILLISECONDS.toNanos(System.currentTimeMillis());
    long startNs = untilNs > 0 ? fromNs : endNs;
    // With neither a time nor an id, nothing shows that equal pushes are not two profiles.
    boolean isUndated = fromNs == 0 && untilNs == 0 && id.isEmpty();
    String name = isUndated ? UUID.randomUUID().toString() : id;
    long digest = hash(group, labels, profile.kind(), fromNs, untilNs, name, profile.digest());
    long varying = isAnonymous && rank.isEmpty() ? hash(labels.ofEveryType()) : 0;
    long stream = hash(profile.kind(), isAnonymous && rank.isEmpty() ? "" : labels.ofEveryType());
    long connection =
        origin.connection().isEmpty() ? PushClaim.NO_CONNECTION : hash(origin.connection());
    long slackNs = rank.isPresent() ? ANY_OVERLAP : slackNs();
    return series ->
        new PushClaim(
                rank.orElse(PushClaim.NO_RANK),
                group,
                varying,
                stream,
                hash(series),
                connection,
                digest,
                startNs,
                endNs,
                slackNs)
            .toSource();
  }

  private long slackNs() {
    return switch (habit) {
      case AGENT -> 0;
      case COLLECTOR -> ANY_OVERLAP;
      case SCRIPT -> Math.min(SECONDS.toNanos(1), Math.max(0, untilNs - fromNs) / 2);
    };
  }

  private static long hash(Object... parts) {
    UUID digest = UUID.nameUUIDFromBytes(Arrays.toString(parts).getBytes(UTF_8));
    return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
  }
}
