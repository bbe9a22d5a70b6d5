package io.rankgrove.model.internal.catalog;

import io.rankgrove.model.RankStatus;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a list of jobs says of some ranks of one, in far less space than the ranks take.
 *
 * @param heard the ranks; never changed
 * @param hosts those that they have named
 * @param updatedMs when their latest fragment arrived, since the epoch
 */
public record RankTally(BitSet heard, int threads, Set<String> hosts, long updatedMs) {
  public static RankTally of(List<RankStatus> ranks) {
    BitSet heard = new BitSet();
    Set<String> hosts = new HashSet<>();
    int threads = 0;
    long updatedMs = 0;
    for (RankStatus rank : ranks) {
      heard.set(rank.rank());
      hosts.add(rank.host());
      threads += rank.threads();
      updatedMs = Math.max(updatedMs, rank.updatedMs());
    }
    hosts.remove("");
    return new RankTally(heard, threads, Set.copyOf(hosts), updatedMs);
  }

  /** Of tallies that have no rank in common. */
  public static RankTally sum(List<RankTally> tallies) {
    BitSet heard = new BitSet();
    Set<String> hosts = new HashSet<>();
    int threads = 0;
    long updatedMs = 0;
    for (RankTally tally : tallies) {
      heard.or(tally.heard);
      hosts.addAll(tally.hosts);
      threads += tally.threads;
      updatedMs = Math.max(updatedMs, tally.updatedMs);
    }
    return new RankTally(heard, threads, hosts, updatedMs);
  }

  /** The ranks below a count that are not among these. */
  public List<Integer> missingBelow(int count) {
    int first = heard.nextClearBit(0);
    return first >= count
        ? List.of()
        : IntStream.range(first, count).filter(rank -> !heard.get(rank)).boxed().toList();
  }
}
