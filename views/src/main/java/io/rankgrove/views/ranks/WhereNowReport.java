package io.rankgrove.views.ranks;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.read.OpenCall;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.model.internal.read.OpenPaths.Group;
import io.rankgrove.model.internal.tree.SampledNodes;
import io.rankgrove.model.internal.verdict.Holdup;
import io.rankgrove.model.internal.verdict.Holdups;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.option.Durations;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.TextTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports the call path that each rank of a job has open. */
final class WhereNowReport {
  private static final int HOSTS_NAMED = 2;
  private static final int CALLS_SHOWN = 8;

  private final OpenPaths where;
  private final Map<Integer, String> hostByRank;
  private final List<Integer> stale;
  private final List<String> warnings;
  private final Optional<Holdup> holdup;

  WhereNowReport(OpenPaths where, Duration staleAfter) {
    this.where = where;
    JobStatus status = where.status();
    hostByRank = status.ranks().stream().collect(toMap(RankStatus::rank, RankStatus::host));
    // All ranks may be in one collective for some seconds.
    holdup =
        Holdups.find(where.positions(), Holdups.NOTABLE_STAY)
            .filter(found -> found.isSerious() || !found.isHang());
    stale = status.staleRanks(staleAfter);
    warnings = new ArrayList<>(status.warnings());
    if (!stale.isEmpty()) {
      warnings.add(
          "nothing has come from %s for over %s; the path given is the last one heard of"
              .formatted(IntegerSet.describeRanks(stale), Durations.describe(staleAfter)));
    }
  }

  Answer as(ReportFormat format, Optional<Integer> top) {
    int most = top.orElse(format.defaultRows());
    List<Group> shown = where.groups().stream().limit(most).toList();
    if (format == ReportFormat.TABLE) {
      return ReportFormat.table(lines(shown));
    }
    Records<Group> groups =
        new Records<>(shown)
            .text("path", group -> new Records.CallPath(group.path()))
            .wholes("ranks", Group::ranks)
            .whole("threads", Group::threads)
            .texts("hosts", this::hosts)
            .whole("stayedMs", group -> Duration.ofNanos(group.stayedNs()).toMillis())
            .whole("silentMs", Group::silentMs);
    if (where.groups().stream().anyMatch(Group::sampled)) {
      groups.flag("sampled", Group::sampled);
    }
    if (where.groups().stream().anyMatch(group -> !group.calls().isEmpty())) {
      groups.text(
          "calls",
          group ->
              format.isFlat()
                  ? String.join("; ", describe(group.calls()))
                  : records(group.calls()));
    }
    Map<String, @Nullable Object> document = new LinkedHashMap<>();
    document.put("job", where.status().job());
    document.put("state", where.status().state().word());
    document.put("ageMs", where.status().ageMs());
    document.put("rankCount", where.status().rankCount());
    document.put("missingRanks", where.status().missingRanks());
    document.put("staleRanks", stale);
    document.put("finishedRanks", where.finished());
    document.put("outsideRanks", where.outside());
    document.put("warnings", warnings);
    document.put("holdup", holdup.map(WhereNowReport::fields).orElse(null));
    document.put("groups", groups);
    long pathBytes =
        shown.stream().flatMap(group -> group.path().stream()).mapToLong(String::length).sum();
    return groups.report(format, document, warnings, pathBytes);
  }

  private List<String> lines(List<Group> shown) {
    JobStatus status = where.status();
    List<String> lines = new ArrayList<>();
    String ranks = TextTable.counted(status.rankCount(), "rank");
    lines.add(status.job() + " is " + status.state().word() + ", with " + ranks);
    holdup.map(WhereNowReport::describe).ifPresent(lines::add);
    warnings.stream()
        .map(this::withoutHoldup)
        .filter(warning -> !warning.isEmpty())
        .forEach(warning -> lines.add("warning: " + warning));
    lines.add("");
    for (Group group : shown) {
      lines.add(heading(group));
      lines.add("  " + path(group));
      List<String> calls = describe(group.calls());
      calls.stream().limit(CALLS_SHOWN).forEach(call -> lines.add("    " + call));
      if (calls.size() > CALLS_SHOWN) {
        lines.add("    (%,d more; JSON has them all)".formatted(calls.size() - CALLS_SHOWN));
      }
    }
    lines.addAll(TextTable.morePaths(where.groups().size() - shown.size(), "--top"));
    if (!where.outside().isEmpty()) {
      lines.add(IntegerSet.describeRanks(where.outside()) + ": in no region");
    }
    if (!where.finished().isEmpty()) {
      lines.add(IntegerSet.describeRanks(where.finished()) + ": finished");
    }
    return lines;
  }

  /** A server gives the reason for a hang as one part of the job's warning. */
  private String withoutHoldup(String warning) {
    return Stream.of(warning.split("; ", -1))
        .filter(part -> holdup.filter(told -> part.contains(told.message())).isEmpty())
        .collect(joining("; "));
  }

  private static String describe(Holdup holdup) {
    return "%s for at least %s: %s"
        .formatted(
            holdup.isHang() ? "hung" : "held up",
            Durations.describe(Duration.ofMillis(holdup.lastedMs())),
            holdup.message());
  }

  private static Map<String, Object> fields(Holdup holdup) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("kind", EnumWords.of(holdup.kind()));
    fields.put("ranks", holdup.ranks());
    fields.put("waitingRanks", holdup.waitingRanks());
    fields.put("path", holdup.path());
    fields.put("lastedMs", holdup.lastedMs());
    fields.put("message", holdup.message());
    return fields;
  }

  private String heading(Group group) {
    List<String> hosts = hosts(group);
    String on = hosts.size() > HOSTS_NAMED ? hosts.size() + " hosts" : String.join(" and ", hosts);
    Duration stayed = Duration.ofNanos(group.stayedNs());
    Duration silent = Duration.ofMillis(group.silentMs());
    return IntegerSet.describeRanks(group.ranks())
        + (group.threads() > group.ranks().size() ? " (" + group.threads() + " threads)" : "")
        + (hosts.isEmpty() ? "" : " on " + on)
        + (stayed.toMillis() > 0
            ? (group.sampled() ? ", blocked there" : ", in one call")
                + " for at least "
                + Durations.describe(stayed)
            : group.sampled() ? ", at the latest sample" : "")
        + (silent.isZero() ? "" : ", then silent for " + Durations.describe(silent))
        + ":";
  }

  private static String path(Group group) {
    String root = group.path().get(0);
    return root.equals(SampledNodes.PROGRAM) || group.isOfOtherThreads()
        ? StackTexts.bothEnds(group.path())
        : String.join(" > ", group.path());
  }

  /** A line for the ranks whose calls are alike. */
  private static List<String> describe(List<OpenCall> calls) {
    Map<String, Set<Integer>> ranksByText = new LinkedHashMap<>();
    for (OpenCall call : calls) {
      String text =
          Stream.of(
                  "peer " + call.peer(), "tag " + call.tag(), "communicator " + call.communicator())
              .filter(part -> part.indexOf(' ') < part.length() - 1)
              .collect(joining(", "));
      ranksByText.computeIfAbsent(text, unused -> new TreeSet<>()).add(call.rank());
    }
    return ranksByText.entrySet().stream()
        .map(same -> IntegerSet.describeRanks(List.copyOf(same.getValue())) + ": " + same.getKey())
        .toList();
  }

  private static Records<OpenCall> records(List<OpenCall> calls) {
    return new Records<>(calls)
        .field("rank", OpenCall::rank)
        .field("thread", OpenCall::thread)
        .field("peer", call -> numberOrText(call.peer()))
        .field("tag", call -> numberOrText(call.tag()))
        .field("communicator", call -> call.communicator().isEmpty() ? null : call.communicator());
  }

  private static @Nullable Object numberOrText(String part) {
    if (part.matches("-?\\d{1,18}")) {
      return Long.valueOf(part);
    }
    return part.isEmpty() ? null : part;
  }

  private List<String> hosts(Group group) {
    return group.ranks().stream()
        .map(rank -> hostByRank.getOrDefault(rank, ""))
        .filter(host -> !host.isEmpty())
        .distinct()
        .toList();
  }
}
