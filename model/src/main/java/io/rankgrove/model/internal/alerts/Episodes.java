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
    long nowMs = clock.millis();
    List<Alert> news = new ArrayList<>();
    List<Episode> open = open();
    List<Episode> unseen = new ArrayList<>(open);
    List<Candidate> waiting = new ArrayList<>();
    for (Symptom symptom : symptoms) {
      List<Integer> ranks = symptom.ranks().stream().limit(MOST_RANKS).toList();
      List<Episode> same = open.stream().filter(it -> it.goesOnAs(symptom)).toList();
      unseen.removeAll(same);
      Set<Integer> named = new HashSet<>();
      same.forEach(episode -> named.addAll(episode.alert.ranks()));
      boolean addsNone = !same.isEmpty() && named.containsAll(ranks);
      // Stragglers are grouped anew at each look, so one alert may have several symptoms.
      if (addsNone
          && (named.size() == ranks.size()
              || same.size() > 1
              || symptoms.stream().filter(same.get(0)::goesOnAs).count() > 1)) {
        continue;
      }
      Candidate seen = candidate(symptom, nowMs);
      if (addsNone ? nowMs - seen.sameSinceMs >= SETTLE_MS : isConfirmed(seen, nowMs)) {
        news.add(same.isEmpty() ? begin(job, symptom, ranks) : change(same.get(0), symptom, ranks));
      } else {
        waiting.add(seen);
      }
    }
    candidates = waiting;
    news.addAll(0, end(unseen, endMs));
    return news;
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

  private Alert begin(String job, Symptom symptom, List<Integer> ranks) {
    long nowMs = clock.millis();
    String id =
        UUID.nameUUIDFromBytes(
                List.of(job, symptom.kind(), ranks, nowMs).toString().getBytes(UTF_8))
            .toString();
    Alert alert = describe(id, job, symptom, ranks, Math.min(symptom.sinceMs(), nowMs), nowMs);
    episodes.add(new Episode(alert));
    return alert;
  }

  private static Alert change(Episode episode, Symptom symptom, List<Integer> ranks) {
    Alert was = episode.alert;
    episode.alert = describe(was.id(), was.job(), symptom, ranks, was.sinceMs(), was.raisedMs());
    return episode.alert;
  }

  private static Alert describe(
      String id, String job, Symptom symptom, List<Integer> ranks, long sinceMs, long raisedMs) {
    Symptom.Evidence evidence = symptom.evidence().get();
    List<String> path =
        evidence.path().stream()
            .skip(Math.max(0, evidence.path().size() - MOST_PATH_NAMES))
            .map(name -> cut(name, MOST_NAME_LENGTH))
            .toList();
    String message = cut(evidence.message(), MOST_MESSAGE_LENGTH);
    return new Alert(id, job, symptom.kind(), ranks, path, sinceMs, raisedMs, null, message);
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
