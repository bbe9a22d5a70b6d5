package io.rankgrove.views.ranks;

import static io.rankgrove.model.internal.base.IntegerSet.describeRanks;

import io.rankgrove.model.Wording;
import io.rankgrove.model.ranks.Balance;
import io.rankgrove.model.ranks.RankReport;
import io.rankgrove.model.ranks.RankVerdict;
import io.rankgrove.model.ranks.RankVerdict.Episode;
import io.rankgrove.views.text.TextTable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The verdict for people: a line that starts with its word, and the evidence indented below. */
record VerdictLines(RankReport report, Wording wording) {
  private static final int EPISODES_SHOWN = 3;

  /** An episode leads if its excess is this many times that of the whole run. */
  private static final double DILUTED = 1.25;

  List<String> lines() {
    RankVerdict verdict = report.verdict();
    Balance balance = report.balance();
    List<String> lines = new ArrayList<>();
    if (balance == null || verdict.kind() == RankVerdict.Kind.UNKNOWN) {
      lines.add("unknown: " + verdict.explanation().in(wording));
      if (balance != null && !report.isOfTime()) {
        lines.add("%s has most, %s".formatted(rank(balance), amount(balance)));
        excess(balance).ifPresent(lines::add);
      }
    } else if (verdict.kind() == RankVerdict.Kind.SLOW) {
      lines.addAll(slow(verdict, balance));
    } else {
      lines.add(
          "balanced: no rank stands out; the median rank works %s, and none over %s"
              .formatted(withUnit(balance.medianWork()), withUnit(balance.slowWork())));
    }
    verdict.episodes().stream()
        .limit(EPISODES_SHOWN)
        .map(this::describe)
        .filter(episode -> !lines.get(0).endsWith(episode))
        .forEach(lines::add);
    if (verdict.episodes().size() > EPISODES_SHOWN) {
      lines.add("(%s more in JSON)".formatted(verdict.episodes().size() - EPISODES_SHOWN));
    }
    lines.subList(1, lines.size()).replaceAll(line -> "  " + line);
    return lines;
  }

  private List<String> slow(RankVerdict verdict, Balance balance) {
    if (!verdict.reason().isEmpty()) {
      return List.of("slow: " + verdict.explanation().in(wording));
    }
    List<String> lines = new ArrayList<>();
    Optional<Episode> episode =
        verdict.episodes().stream()
            .filter(one -> one.ranks().contains(balance.slowRank()))
            .findFirst()
            .filter(one -> one.imbalance() - 1 > DILUTED * (balance.imbalance() - 1));
    if (episode.isPresent()) {
      lines.add("slow: " + describe(episode.get()));
      lines.add("in all, %s works %s".formatted(rank(balance), amount(balance)));
    } else {
      lines.add("slow: %s works longest, %s".formatted(rank(balance), amount(balance)));
      excess(balance).ifPresent(lines::add);
    }
    if (balance.meanWaiting() > 0) {
      lines.add(
          "it waits %s; the mean is %s"
              .formatted(withUnit(balance.slowWaiting()), withUnit(balance.meanWaiting())));
    }
    if (verdict.slowRanks().size() > episode.map(one -> one.ranks().size()).orElse(1)) {
      lines.add(subject(verdict.slowRanks(), verdict.slowHost()) + " are slow");
    }
    return lines;
  }

  private String describe(Episode episode) {
    boolean one = episode.ranks().size() == 1;
    boolean goesOn = episode.ongoing() && report.status().state().isSending();
    return String.format(
        Locale.ROOT,
        "%s %s %.2f times the mean %s%s",
        subject(episode.ranks(), episode.host()),
        goesOn ? one ? "has been" : "have been up to" : one ? "was" : "were up to",
        episode.imbalance(),
        goesOn
            ? "since " + time(episode.sinceMs())
            : "from " + time(episode.sinceMs()) + " to " + time(episode.untilMs()),
        episode.path().isEmpty() ? "" : ", in " + StackTexts.end(episode.path()));
  }

  /** With the date unless it is that of the job's newest data. A server's zone may be another. */
  private String time(long epochMs) {
    ZonedDateTime time = local(epochMs);
    boolean sameDay = time.toLocalDate().equals(local(report.status().updatedMs()).toLocalDate());
    String pattern = sameDay ? "HH:mm:ss z" : "yyyy-MM-dd HH:mm:ss z";
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(time);
  }

  private static ZonedDateTime local(long epochMs) {
    return Instant.ofEpochMilli(epochMs).atZone(ZoneId.systemDefault());
  }

  private Optional<String> excess(Balance balance) {
    return balance.excessNode().stream()
        .mapToObj(node -> "its largest excess is in " + PathLabels.of(report, node, false))
        .findAny();
  }

  private String amount(Balance balance) {
    return "%s, %s times the mean"
        .formatted(withUnit(balance.slowWork()), TextTable.number(balance.imbalance()));
  }

  private String withUnit(double value) {
    return TextTable.withUnit(value, report.metric().unit());
  }

  private static String rank(Balance balance) {
    return subject(List.of(balance.slowRank()), balance.slowHost());
  }

  private static String subject(List<Integer> ranks, String host) {
    return describeRanks(ranks)
        + (host.isEmpty() ? "" : ranks.size() == 1 ? " on " + host : ", all on " + host + ",");
  }
}
