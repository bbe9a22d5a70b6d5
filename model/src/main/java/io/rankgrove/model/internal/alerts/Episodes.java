package io.rankgrove.model.internal.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToLongFunction;

/** Joins the symptoms that successive looks at one job show into episodes. Not thread-safe. */
final class Episodes {

  /** Of those that have ended, the latest are kept. */
  static final int MOST_ENDED = 100;

  static final int MOST_RANKS = 1_024;

  private static final int MOST_PATH_NAMES = 64;
  private static final int MOST_NAME_LENGTH = 300;
  private static final int MOST_MESSAGE_LENGTH = 2_000;

  /**
   * A symptom whose ranks keep changing is raised after this long anyway, and an alert drops ranks
   * only when it has had the same others for this long.
   */
  private static final long SETTLE_MS = 10_000;

  private final InstantSource clock;
  private final List<Episode> episodes = new ArrayList<>();
  private List<Candidate> candidates = List.of();

  /**
   * A symptom of the last look that no alert tells yet.
   *
   * @param sameSinceMs since when it has had just these ranks
   */
  private record Candidate(
      AlertKind kind, List<Integer> ranks, long firstSeenMs, long sameSinceMs) {}

  private static final class Episode {
    Alert alert;

    Episode(Alert alert) {
      this.alert = alert;
    }

    boolean goesOnAs(Symptom symptom) {
      return continues(symptom, alert.kind(), alert.ranks());
    }
  }

  Episodes(List<Alert> earlier, InstantSource clock) {
    this.clock = clock;
    earlier.stream()
        .sorted(Comparator.comparingLong(Alert::raisedMs))
        .forEach(alert -> episodes.add(new Episode(alert)));
  }

  /** Oldest first. */
  List<Alert> alerts() {
    return episodes.stream().map(episode -> episode.alert).toList();
  }

  boolean hasOpen(AlertKind kind) {
    return open().stream().anyMatch(episode -> episode.alert.kind() == kind);
  }

  /** Whether another look at the same data would change nothing. */
  boolean isSettled() {
    return candidates.isEmpty();
  }

  /**
   * Takes all that one look has shown, and returns the alerts that ended, began or changed.
   *
   * @param endMs gives the end of an open alert that has no symptom any more
   */
  List<Alert> update(String job, List<Symptom> symptoms, ToLongFunction<Alert> endMs) {
    List<Episode> open = open();
    List<Episode> unseen = new ArrayList<>();
    List<Alert> news = new ArrayList<>();
    List<Candidate> waiting = new ArrayList<>();
    Set<Integer> told = new HashSet<>();
    open.stream()
        .filter(episode -> episode.alert.kind() == AlertKind.STRAGGLER)
        .forEach(episode -> told.addAll(episode.alert.ranks()));
    for (Episode episode : open) {
      List<Symptom> own = symptoms.stream().filter(episode::goesOnAs).toList();
      if (own.isEmpty()) {
        unseen.add(episode);
        continue;
      }
      Symptom now = own.get(0).of(ranksNow(episode.alert, own, told));
      Set<Integer> named = Set.copyOf(episode.alert.ranks());
      boolean narrows = named.containsAll(listed(now));
      if (!(narrows && named.size() == listed(now).size()) && isDue(now, narrows, waiting)) {
        news.add(change(episode, now));
      }
    }
    for (Symptom symptom : symptoms) {
      if (open.stream().noneMatch(it -> it.goesOnAs(symptom)) && isDue(symptom, false, waiting)) {
        news.add(begin(job, symptom));
      }
    }
    candidates = waiting;
    news.addAll(0, end(unseen, endMs));
    return news;
  }

  /**
   * Stragglers are grouped anew at each look, so an alert may have several symptoms, and share
   * them. It keeps those of its ranks that are still slow, and takes those that no other has.
   *
   * @param told the ranks of the open straggler alerts, to which this adds
   */
  private static List<Integer> ranksNow(Alert alert, List<Symptom> own, Set<Integer> told) {
    if (alert.kind() != AlertKind.STRAGGLER) {
      return own.get(0).ranks();
    }
    Set<Integer> named = Set.copyOf(alert.ranks());
    List<Integer> ranks =
        own.stream()
            .flatMap(symptom -> symptom.ranks().stream())
            .filter(rank -> named.contains(rank) || !told.contains(rank))
            .distinct()
            .sorted()
            .toList();
    told.addAll(ranks);
    return ranks;
  }

  /** A symptom that is not due yet is added to those that wait. */
  private boolean isDue(Symptom symptom, boolean narrows, List<Candidate> waiting) {
    long nowMs = clock.millis();
    Candidate seen = candidate(symptom, nowMs);
    boolean isDue = narrows ? nowMs - seen.sameSinceMs >= SETTLE_MS : isConfirmed(seen, nowMs);
    if (!isDue) {
      waiting.add(seen);
    }
    return isDue;
  }

  private static List<Integer> listed(Symptom symptom) {
    return symptom.ranks().stream().limit(MOST_RANKS).toList();
  }

  /**
   * A job hangs, fails or falls silent once at a time, but may have one straggler after another.
   */
  private static boolean continues(Symptom symptom, AlertKind kind, List<Integer> ranks) {
    boolean isOfRanks = kind == AlertKind.STRAGGLER || kind == AlertKind.HELD_UP;
    return symptom.kind() == kind
        && (!isOfRanks || !Collections.disjoint(new HashSet<>(ranks), symptom.ranks()));
  }

  /**
   * News of ranks arrives one by one, so the first look may show a victim and not the cause. A
   * straggler has been judged over many windows already.
   */
  private static boolean isConfirmed(Candidate seen, long nowMs) {
    return seen.kind == AlertKind.STRAGGLER
        || seen.sameSinceMs < nowMs
        || nowMs - seen.firstSeenMs >= SETTLE_MS;
  }

  private Candidate candidate(Symptom symptom, long nowMs) {
    Optional<Candidate> before =
        candidates.stream().filter(it -> continues(symptom, it.kind, it.ranks)).findFirst();
    return before
        .filter(it -> it.ranks.equals(symptom.ranks()))
        .orElse(
            new Candidate(
                symptom.kind(),
                symptom.ranks(),
                before.map(Candidate::firstSeenMs).orElse(nowMs),
                nowMs));
  }

  private Alert begin(String job, Symptom symptom) {
    long nowMs = clock.millis();
    String id =
        UUID.nameUUIDFromBytes(
                List.of(job, symptom.kind(), listed(symptom), nowMs).toString().getBytes(UTF_8))
            .toString();
    Alert alert = describe(id, job, symptom, Math.min(symptom.sinceMs(), nowMs), nowMs);
    episodes.add(new Episode(alert));
    return alert;
  }

  private static Alert change(Episode episode, Symptom symptom) {
    Alert was = episode.alert;
    episode.alert = describe(was.id(), was.job(), symptom, was.sinceMs(), was.raisedMs());
    return episode.alert;
  }

  private static Alert describe(
      String id, String job, Symptom symptom, long sinceMs, long raisedMs) {
    Symptom.Evidence evidence = symptom.evidence().apply(symptom.ranks());
    List<String> path =
        evidence.path().stream()
            .skip(Math.max(0, evidence.path().size() - MOST_PATH_NAMES))
            .map(name -> cut(name, MOST_NAME_LENGTH))
            .toList();
    String message = cut(evidence.message(), MOST_MESSAGE_LENGTH);
    return new Alert(
        id, job, symptom.kind(), listed(symptom), path, sinceMs, raisedMs, null, message);
  }

  private List<Alert> end(List<Episode> unseen, ToLongFunction<Alert> endMs) {
    unseen.forEach(it -> it.alert = it.alert.endedAt(endMs.applyAsLong(it.alert)));
    List<Episode> over = episodes.stream().filter(episode -> !episode.alert.isOpen()).toList();
    episodes.removeAll(over.subList(0, Math.max(0, over.size() - MOST_ENDED)));
    return unseen.stream().map(episode -> episode.alert).toList();
  }

  private List<Episode> open() {
    return episodes.stream().filter(episode -> episode.alert.isOpen()).toList();
  }

  private static String cut(String text, int length) {
    return text.codePointCount(0, text.length()) <= length
        ? text
        : text.substring(0, text.offsetByCodePoints(0, length)) + "...";
  }
}
