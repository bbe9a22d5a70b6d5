package io.rankgrove.views.ranks;

import static java.util.stream.Collectors.toMap;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.model.internal.read.OpenPaths.Group;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.option.Durations;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.TextTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes where the ranks of a job are. */
final class WhereNowReport {
  private static final int HOSTS_NAMED = 2;

  private final OpenPaths where;
  private final Map<Integer, String> hostByRank;
  private final List<Integer> stale;
  private final List<String> warnings;

  WhereNowReport(OpenPaths where, Duration staleAfter) {
    this.where = where;
    JobStatus status = where.status();
    hostByRank = status.ranks().stream().collect(toMap(RankStatus::rank, RankStatus::host));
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
            .field("path", group -> new Records.CallPath(group.path()))
            .field("ranks", Group::ranks)
            .field("threads", Group::threads)
            .field("hosts", this::hosts)
            .field("stayedMs", group -> Duration.ofNanos(group.stayedNs()).toMillis())
            .field("silentMs", Group::silentMs);
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("job", where.status().job());
    document.put("state", where.status().state().word());
    document.put("ageMs", where.status().ageMs());
    document.put("rankCount", where.status().rankCount());
    document.put("missingRanks", where.status().missingRanks());
    document.put("staleRanks", stale);
    document.put("finishedRanks", where.finished());
    document.put("outsideRanks", where.outside());
    document.put("warnings", warnings);
    document.put("groups", groups);
    long pathBytes =
        shown.stream().flatMap(group -> group.path().stream()).mapToLong(String::length).sum();
    return groups.report(format, document, warnings, pathBytes);
  }

  private List<String> lines(List<Group> shown) {
    JobStatus status = where.status();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s is %s, with %s"
            .formatted(
                status.job(),
                status.state().word(),
                TextTable.counted(status.rankCount(), "rank")));
    warnings.forEach(warning -> lines.add("warning: " + warning));
    lines.add("");
    for (Group group : shown) {
      lines.add(heading(group));
      lines.add("  " + String.join(" > ", group.path()));
    }
    if (shown.size() < where.groups().size()) {
      lines.add(
          "("
              + TextTable.counted(where.groups().size() - shown.size(), "more path")
              + "; see --top)");
    }
    if (!where.outside().isEmpty()) {
      lines.add(IntegerSet.describeRanks(where.outside()) + ": in no region");
    }
    if (!where.finished().isEmpty()) {
      lines.add(IntegerSet.describeRanks(where.finished()) + ": finished");
    }
    return lines;
  }

  private String heading(Group group) {
    List<String> hosts = hosts(group);
    Duration stayed = Duration.ofNanos(group.stayedNs());
    return IntegerSet.describeRanks(group.ranks())
        + (group.threads() > group.ranks().size() ? " (" + group.threads() + " threads)" : "")
        + (hosts.isEmpty()
            ? ""
            : " on "
                + (hosts.size() > HOSTS_NAMED
                    ? hosts.size() + " hosts"
                    : String.join(" and ", hosts)))
        + (stayed.toMillis() == 0 ? "" : ", in one call for at least " + Durations.describe(stayed))
        + (group.silentMs() == 0
            ? ""
            : ", then silent for " + Durations.describe(Duration.ofMillis(group.silentMs())))
        + ":";
  }

  private List<String> hosts(Group group) {
    return group.ranks().stream()
        .map(rank -> hostByRank.getOrDefault(rank, ""))
        .filter(host -> !host.isEmpty())
        .distinct()
        .toList();
  }
}
