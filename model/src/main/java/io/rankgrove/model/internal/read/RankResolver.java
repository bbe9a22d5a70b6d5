package io.rankgrove.model.internal.read;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.merge.InclusiveExclusiveDeriver;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.Edges;
import io.rankgrove.model.internal.tree.MetricSums;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Turns the stored ranks of one partition into ranks of a merged tree. */
public final class RankResolver {
  private final TreeMapping mapping;
  private final InclusiveExclusiveDeriver deriver;
  private final Predicate<Metric> wanted;
  private final Map<Metric, Metric> partners = new HashMap<>();

  public RankResolver(CallTree dictionary, CallTree tree, Predicate<Metric> wanted) {
    this.wanted = wanted;
    mapping = new TreeMapping(dictionary, tree);
    deriver = new InclusiveExclusiveDeriver(tree);
  }

  /** Whether a stored metric is wanted, or one that may be derived from it. */
  boolean mayNeed(Metric metric) {
    return wanted.test(metric) || wanted.test(partnerOf(metric));
  }

  private Metric partnerOf(Metric metric) {
    return partners.computeIfAbsent(metric, Metric::partner);
  }

  public ResolvedRank resolve(RankCells rank) {
    mapping.startRank(rank);
    SortedMap<Integer, List<RankCells.Entry>> byThread = new TreeMap<>();
    for (RankCells.Entry entry : rank.entries()) {
      byThread.computeIfAbsent(entry.layer().thread(), thread -> new ArrayList<>()).add(entry);
    }
    boolean isTree = rank.edges().isEmpty();
    SortedMap<Integer, Map<Metric, Cells>> threads = new TreeMap<>();
    byThread.forEach((thread, entries) -> threads.put(thread, resolveThread(entries, isTree)));
    return new ResolvedRank(
        rank.rank(), threads, isTree ? List.of() : Edges.renumber(rank.edges(), mapping::treeId));
  }

  private record Given(long layer, String metricName) {}

  private Map<Metric, Cells> resolveThread(List<RankCells.Entry> entries, boolean derives) {
    Set<Given> given = new HashSet<>();
    entries.forEach(entry -> given.add(new Given(entry.layer().number(), entry.metric().name())));
    MetricSums all = new MetricSums();
    MetricSums withoutPartner = new MetricSums();
    for (RankCells.Entry entry : entries) {
      Metric metric = entry.metric();
      Metric partner = partnerOf(metric);
      boolean lacksPartner =
          derives
              && metric.combine() == Combine.SUM
              && !given.contains(new Given(entry.layer().number(), partner.name()));
      boolean needed = wanted.test(metric) || (lacksPartner && wanted.test(partner));
      (lacksPartner ? withoutPartner : all)
          .add(
              metric,
              needed ? mapping.map(entry.cells(), metric.combine()) : entry.cells().slice(0, 0));
    }
    withoutPartner
        .totals()
        .forEach(
            (metric, cells) -> {
              all.add(metric, cells);
              Metric partner = partnerOf(metric);
              all.add(
                  partner,
                  deriver.derive(
                      wanted.test(partner) ? cells : cells.slice(0, 0), metric.inclusive()));
            });
    return all.totals();
  }
}
