package io.rankgrove.model.internal.files;

import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.merge.JobMerger;
import io.rankgrove.model.internal.merge.JobStorage;
import io.rankgrove.model.internal.merge.RangeMerger;
import io.rankgrove.model.internal.merge.SenderLedger;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Takes the cumulative fragments and time ranges of sources out of a job, and says if there were
 * any.
 */
record SourceRemover(JobStorage job, JobMerger fragments, RangeMerger ranges) {
  /** Release 0.1's watch added the number of a run's other files to a modification time. */
  private static final long MOST_OTHER_FILES = 100_000;

  private static final long SECOND_NS = 1_000_000_000;

  boolean remove(String source, long below) {
    return remove(source, below, rank -> true);
  }

  /** Also keeps out what comes later. */
  boolean revise(String source, long below) {
    keepOut(source, below);
    return remove(source, below);
  }

  /** Removes what release 0.1 sent of a file, whatever its modification time was then. */
  boolean replace(FileNotice.Version version) {
    FileNotice.PathSources file = version.pathSources();
    long below = Math.max(version.readNs(), file.modifiedNs() + MOST_OTHER_FILES);
    boolean everywhere = file.rank() == FileNotice.PathSources.EVERY_RANK;
    boolean removed = false;
    for (String source : file.sources()) {
      keepOut(everywhere ? source : Sender.revisionOfRank(source, file.rank()), below);
      if (fragments.otherSources().contains(source)) {
        removed |= replace(source, version.source(), rank -> everywhere || rank == file.rank());
      }
    }
    if (!file.path().isEmpty()) {
      int directory = file.path().lastIndexOf('/', file.path().lastIndexOf('/') - 1);
      String name = file.path().substring(Math.max(0, directory));
      Set<Integer> ranks = Set.copyOf(version.ranks());
      for (String source : List.copyOf(fragments.otherSources())) {
        if (source.endsWith(name) && isSameFile(source, file)) {
          removed |= replace(source, version.source(), ranks::contains);
        }
      }
    }
    return removed;
  }

  /** The parameters stay unless the successor has its own, as when a file is sent again. */
  private boolean replace(String source, String successor, IntPredicate ranks) {
    for (SenderLedger earlier : job.ledgers(source)) {
      SenderLedger later =
          job.ledger(new Sender(successor, earlier.sender.rank(), earlier.sender.thread()));
      if (later != null && later.parameters.isEmpty() && !earlier.parameters.isEmpty()) {
        later.parameters = earlier.parameters;
        job.saveLedger(later);
      }
    }
    return remove(source, Long.MAX_VALUE, ranks);
  }

  /**
   * The same path from another host, or the same directory, name and exact time on another mount.
   */
  private boolean isSameFile(String source, FileNotice.PathSources file) {
    return source.endsWith(":" + file.path())
        || (file.modifiedNs() % SECOND_NS != 0
            && job.ledgers(source).stream()
                .map(ledger -> ledger.latestSequence - file.modifiedNs())
                .anyMatch(others -> others >= 0 && others < MOST_OTHER_FILES));
  }

  private void keepOut(String revision, long below) {
    if (below > job.revision(revision)) {
      job.saveRevision(revision, below);
    }
  }

  private boolean remove(String source, long below, IntPredicate ranks) {
    boolean removedRanges = this.ranges.remove(source, below, ranks);
    return fragments.remove(source, below, ranks) || removedRanges;
  }
}
