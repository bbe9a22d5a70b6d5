package io.rankgrove.model.internal.verdict;

import static io.rankgrove.model.internal.base.IntegerSet.describeRanks;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.rankgrove.model.internal.read.RankPosition;
import io.rankgrove.model.internal.read.RankPositions;
import io.rankgrove.model.internal.tree.Load;
import io.rankgrove.model.internal.verdict.Holdup.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from the calls that the ranks have open who waits for whom. */
public final class Holdups {
  /** From this stay in one call on, the views say who waits for whom. */
  public static final Duration NOTABLE_STAY = Duration.ofSeconds(3);

  /** Calls in which a healthy job may stay for minutes. */
  private static final Pattern LONG_CALLS =
      Pattern.compile(
          "(?i)checkpoint|ckpt|(write|save|dump)_?(restart|state|model)|^save \\(torch/"
              + "|^MPI_File_|^H5[DF]|^MPI_(Session_)?Init|^init_process_group");

  private static final int LONG_CALL_PATIENCE = 20;
  private static final int CYCLE_STEPS_NAMED = 4;
  private static final String WORLD = "MPI_COMM_WORLD";

  private final RankPositions where;

  /** The ranks that have waited in one call for long enough. */
  private final NavigableMap<Integer, RankPosition> stuck = new TreeMap<>();

  /** The other unfinished ranks that have something open. */
  private final Map<Integer, RankPosition> moving = new HashMap<>();

  private final long leastMs;

  private Holdups(RankPositions where, Duration least) {
    this.where = where;
    leastMs = least.toMillis();
    long oldestNewsMs =
        where.placed().stream()
            .filter(this::hasStayed)
            .mapToLong(RankPosition::heardMs)
            .min()
            .orElse(0);
    for (RankPosition position : where.placed()) {
      // Ranks that take turns seem to wait for each other if the news of one is late.
      long togetherMs = position.stayedMs() - (position.heardMs() - oldestNewsMs);
      boolean stays = hasStayed(position) && togetherMs >= leastMs / 2;
      (stays ? stuck : moving).put(position.rank(), position);
    }
  }

  private boolean hasStayed(RankPosition position) {
    return position.mayWait() && !position.silent() && position.stayedMs() >= leastMs;
  }

  /**
   * Empty for a job that makes progress.
   *
   * @param least for how long a rank must have stayed in one call
   */
  public static Optional<Holdup> find(RankPositions where, Duration least) {
    Holdups holdups = new Holdups(where, least);
    return holdups.stuck.isEmpty() || where.status().rankCount() < 2
        ? Optional.empty()
        : holdups.deadlock().or(() -> holdups.ofWholeJob().filter(holdups::isOverdue));
  }

  private Optional<Holdup> ofWholeJob() {
    List<Integer> others =
        Stream.of(moving.keySet(), where.unplaced(), where.status().missingRanks())
            .flatMap(Collection::stream)
            .sorted()
            .toList();
    return others.isEmpty() ? Optional.of(hang()) : heldUpBy(others);
  }

  private boolean isOverdue(Holdup holdup) {
    boolean mayBeHealthy =
        stuck.values().stream().anyMatch(rank -> rank.load() == Load.MIXED)
            || Stream.concat(stuck.values().stream(), moving.values().stream())
                .map(RankPosition::path)
                .distinct()
                .flatMap(List::stream)
                .anyMatch(name -> LONG_CALLS.matcher(name).find());
    return !mayBeHealthy || holdup.lastedMs() >= LONG_CALL_PATIENCE * leastMs;
  }

  /** Each rank waits for at most one peer, so a walk from every rank visits each once. */
  private Optional<Holdup> deadlock() {
    Set<Integer> visited = new HashSet<>();
    for (RankPosition start : stuck.values()) {
      List<RankPosition> walk = new ArrayList<>();
      RankPosition at = start;
      for (; at != null && visited.add(at.rank()); at = awaitedBy(at)) {
        walk.add(at);
      }
      int from = walk.indexOf(at);
      List<RankPosition> cycle = walk.subList(from < 0 ? walk.size() : from, walk.size());
      if (!cycle.isEmpty() && (!mayTransfer(cycle) || lastedMs(cycle) >= Holdup.LONG_WAIT_MS)) {
        return Optional.of(deadlockOf(cycle));
      }
    }
    return Optional.empty();
  }

  /** Null also for a send and the receive that matches it, which are a long transfer. */
  private @Nullable RankPosition awaitedBy(RankPosition rank) {
    RankPosition peer = stuck.get(rank.peer());
    boolean transfers =
        peer != null
            && peer.peer() == rank.rank()
            && rank.sends() != rank.receives()
            && rank.sends() != peer.sends()
            && rank.receives() != peer.receives()
            && peer.call().communicator().equals(rank.call().communicator())
            && (peer.call().tag().equals(rank.call().tag())
                || peer.call().tag().equals("any")
                || rank.call().tag().equals("any"));
    // MPI_Sendrecv names its source, but may be waiting for its send.
    return transfers || rank.callName().startsWith("MPI_Sendrecv") ? null : peer;
  }

  /** Whether a request that is under way beside the calls may be the other end of a transfer. */
  private static boolean mayTransfer(List<RankPosition> cycle) {
    for (int i = 0; i < cycle.size(); i++) {
      RankPosition rank = cycle.get(i);
      RankPosition peer = cycle.get((i + 1) % cycle.size());
      if (mayMatch(rank, peer) || mayMatch(peer, rank)) {
        return true;
      }
    }
    return false;
  }

  private static boolean mayMatch(RankPosition inCall, RankPosition withRequests) {
    return (inCall.sends() && withRequests.hasPending("receive"))
        || (inCall.receives() && withRequests.hasPending("send"));
  }

  private Holdup deadlockOf(List<RankPosition> cycle) {
    List<Integer> ranks = ranksOf(cycle);
    String steps =
        cycle.stream()
            .limit(CYCLE_STEPS_NAMED)
            .map(
                rank ->
                    "rank %s waits in %s for rank %s%s"
                        .formatted(
                            rank.rank(),
                            rank.callName(),
                            rank.peer(),
                            rank.call().tag().isEmpty() ? "" : " (tag " + rank.call().tag() + ")"))
            .collect(joining(", ", "", cycle.size() > CYCLE_STEPS_NAMED ? ", and so on" : ""));
    return new Holdup(
        Kind.DEADLOCK,
        ranks,
        ranksOf(stuck.values()),
        cycle.get(0).path(),
        lastedMs(cycle),
        describeRanks(ranks) + (cycle.size() == 1 ? " is" : " are") + " in a deadlock: " + steps);
  }

  /**
   * Several ranks that are not stuck may be working with each other while the rest has nothing to
   * do, so each of them must have stopped too.
   */
  private Optional<Holdup> heldUpBy(List<Integer> others) {
    List<RankPosition> known =
        others.stream().filter(moving::containsKey).map(moving::get).toList();
    boolean allStopped =
        where.unplaced().isEmpty()
            && known.stream().allMatch(rank -> rank.silent() || rank.stayedMs() >= leastMs);
    if (known.stream().anyMatch(rank -> rank.mayWait() && !rank.silent())
        || (others.size() > 1 && (!allStopped || others.size() > stuck.size()))) {
      return Optional.empty();
    }
    boolean one = others.size() == 1;
    String state =
        known.isEmpty()
            ? ""
            : known.stream().allMatch(RankPosition::silent)
                ? (one ? ", which has" : ", which have") + " fallen silent"
                : (one ? ", which is in " : ", the first of which is in ")
                    + known.get(0).callName();
    return Optional.of(
        holdup(
            Kind.HELD_UP,
            others,
            stuck.values(),
            "%s for %s%s".formatted(waitIn(stuck.values()), describeRanks(others), state)));
  }

  /** Every unfinished rank is stuck, and not in a cycle. */
  private Holdup hang() {
    List<RankPosition> waiting = stuck.values().stream().filter(rank -> !hasLeft(rank)).toList();
    Set<Integer> gone = new HashSet<>(where.finished());
    stuck.values().stream().filter(Holdups::hasLeft).forEach(rank -> gone.add(rank.rank()));
    List<Integer> awaited =
        waiting.stream().anyMatch(rank -> rank.call().peer().isEmpty() && !isInSubgroup(rank))
            ? gone.stream().sorted().toList()
            : waiting.stream()
                .map(RankPosition::peer)
                .filter(gone::contains)
                .distinct()
                .sorted()
                .toList();
    if (!awaited.isEmpty()) {
      String how =
          awaited.stream().allMatch(stuck::containsKey) ? "gone on to MPI_Finalize" : "ended";
      return neverEntered(awaited, waiting, (awaited.size() == 1 ? "has " : "have ") + how);
    }
    List<RankPosition> most = largestCollective();
    Set<Integer> entered = Set.copyOf(ranksOf(most));
    List<RankPosition> rest =
        stuck.values().stream().filter(rank -> !entered.contains(rank.rank())).toList();
    // Several ranks outside the collective may be in a long exchange with each other.
    boolean mayProgress =
        rest.size() > 1 && rest.stream().anyMatch(rank -> isInSubgroup(rank) || rank.sends());
    if (rest.isEmpty() || rest.size() >= most.size() || mayProgress) {
      return holdup(
          Kind.ALL_WAITING,
          List.of(),
          stuck.values(),
          waitIn(stuck.values()) + ", and no rank makes progress");
    }
    return neverEntered(
        ranksOf(rest), most, (rest.size() == 1 ? "waits in " : "wait in ") + callNames(rest));
  }

  private static boolean isInSubgroup(RankPosition rank) {
    return !rank.call().communicator().isEmpty() && !rank.call().communicator().equals(WORLD);
  }

  private static boolean hasLeft(RankPosition rank) {
    return rank.callName().equals("MPI_Finalize");
  }

  /** The most ranks that are in the same call of all ranks. Any other may leave some out. */
  private List<RankPosition> largestCollective() {
    return stuck.values().stream()
        .filter(rank -> rank.call().peer().isEmpty() && !hasLeft(rank))
        .filter(rank -> rank.call().communicator().equals(WORLD))
        .filter(rank -> !rank.callName().matches("MPI_(Wait|Test).*"))
        .collect(groupingBy(RankPosition::callName, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .max(Comparator.comparingInt(List::size))
        .orElse(List.of());
  }

  private Holdup neverEntered(List<Integer> absent, List<RankPosition> waiting, String instead) {
    return holdup(
        Kind.NEVER_ENTERED,
        absent,
        waiting,
        "%s for %s, which never entered the matching call and %s"
            .formatted(waitIn(waiting), describeRanks(absent), instead));
  }

  private Holdup holdup(
      Kind kind, List<Integer> cause, Collection<RankPosition> waiting, String message) {
    RankPosition shown =
        cause.stream()
            .flatMap(rank -> Stream.ofNullable(stuck.getOrDefault(rank, moving.get(rank))))
            .findFirst()
            .orElse(waiting.iterator().next());
    return new Holdup(kind, cause, ranksOf(waiting), shown.path(), lastedMs(waiting), message);
  }

  private static String waitIn(Collection<RankPosition> ranks) {
    return describeRanks(ranksOf(ranks))
        + (ranks.size() == 1 ? " waits in " : " wait in ")
        + callNames(ranks);
  }

  private static String callNames(Collection<RankPosition> ranks) {
    List<String> names = ranks.stream().map(RankPosition::callName).distinct().limit(3).toList();
    return names.size() > 2 ? "several calls" : String.join(" and ", names);
  }

  private static List<Integer> ranksOf(Collection<RankPosition> ranks) {
    return ranks.stream().map(RankPosition::rank).sorted().toList();
  }

  private static long lastedMs(Collection<RankPosition> ranks) {
    return ranks.stream().mapToLong(RankPosition::stayedMs).min().orElseThrow();
  }
}
