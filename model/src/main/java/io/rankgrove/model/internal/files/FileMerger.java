package io.rankgrove.model.internal.files;

import io.rankgrove.model.internal.merge.JobMerger;
import io.rankgrove.model.internal.merge.JobStorage;
import io.rankgrove.model.internal.merge.RangeMerger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Decides which contents of files count in one job. Used by one thread at a time.
 *
 * <p>A content counts once, under however many names it was found. It stops counting when any of
 * those names is later found with another content, since a copy or a renamed file cannot be told
 * from the original. It counts again if some file is rewritten to it after that.
 *
 * <p>A notice follows the records that it is about, so a partition that has none of them keeps only
 * the names. Beyond that, the order of arrival makes no difference.
 */
public final class FileMerger {
  private final FileStorage storage;
  private final JobStorage job;
  private final SourceRemover remover;

  public FileMerger(FileStorage storage, JobStorage job, JobMerger fragments, RangeMerger ranges) {
    this.storage = storage;
    this.job = job;
    remover = new SourceRemover(job, fragments, ranges);
  }

  /**
   * Ignores a version of which a fragment was rejected, so that the one before it stays.
   *
   * @param ownRanks those that this partition holds
   */
  public FileEffect add(FileNotice.Version version, IntPredicate ownRanks) {
    String source = version.source();
    ContentLedger known = storage.content(source);
    long whole = job.ledgers(source).stream().filter(ledger -> ledger.cumulative != null).count();
    if (known == null && whole < version.ranks().stream().filter(ownRanks::test).count()) {
      return FileEffect.NONE;
    }
    boolean isHere = known != null || whole > 0;
    if (isHere) {
      ContentLedger read = ContentLedger.of(version);
      storage.saveContent(source, known == null ? read : known.plus(read));
    }
    FileEffect effect =
        rename(version.names(), new NameLedger.Found(source, version.readNs()))
            .plus(FileEffect.replacing(remover.replace(version)));
    return isHere && !version.snapshot().series().isEmpty()
        ? effect.plus(placeInSeries(version, known == null))
        : effect;
  }

  public FileEffect add(FileNotice.NamedUpload upload) {
    FileEffect effect = FileEffect.NONE;
    if (!job.ledgers(upload.source()).isEmpty()) {
      for (String source : upload.contents()) {
        storage.saveContent(source, ContentLedger.UPLOADED);
        effect = effect.plus(review(source, false));
      }
    }
    return effect;
  }

  /** Returns whether the key is new, or was first used for the same request. */
  public boolean add(FileNotice.KeyUse use) {
    String first = storage.keyUse(use.key());
    if (first == null) {
      storage.saveKeyUse(use.key(), use.digest());
    }
    return first == null || first.equals(use.digest());
  }

  public void add(FileNotice.KeyRelease release) {
    FileNotice.KeyUse use = release.use();
    if (use.digest().equals(storage.keyUse(use.key()))) {
      storage.saveKeyUse(use.key(), null);
    }
  }

  /**
   * Voids a source's cumulative records below a sequence. From a client of release 0.1, the source
   * is also the name of a file and the sequence its modification time.
   */
  public FileEffect revise(String source, long sequence) {
    long earlier = job.revision(source);
    if (sequence <= earlier) {
      return FileEffect.NONE;
    }
    boolean removed = remover.revise(source, sequence);
    FileEffect effect = new FileEffect(removed, removed || earlier > 0, false);
    String name = FileNotice.name(source);
    return storage.name(name) == null
        ? effect
        : effect.plus(rename(List.of(name), new NameLedger.Found(source, sequence)));
  }

  /** Notes what was found under some names, and reviews each content that this can affect. */
  private FileEffect rename(List<String> names, NameLedger.Found found) {
    Set<String> others = new HashSet<>();
    for (String name : names) {
      NameLedger before = ledgerOf(name);
      storage.saveName(name, before.with(found));
      others.add(before.latest().source());
      others.add(before.previous().source());
    }
    others.remove(found.source());
    FileEffect effect = review(found.source(), true);
    for (String source : others) {
      effect = effect.plus(review(source, false));
    }
    return effect;
  }

  private FileEffect review(String source, boolean isNews) {
    ContentLedger content = storage.content(source);
    if (content == null) {
      return FileEffect.NONE;
    }
    if (content.uploaded()) {
      remove(source, Long.MAX_VALUE);
      return new FileEffect(storage.saveCurrent(source, null), false, isNews);
    }
    content = releaseMoved(source, content);
    List<NameLedger> holding = new ArrayList<>();
    List<NameLedger> rewritten = new ArrayList<>();
    long leftNs = -1;
    for (Map.Entry<String, Long> read : content.readNs().entrySet()) {
      NameLedger name = ledgerOf(read.getKey());
      if (name.latest().source().equals(source)) {
        holding.add(name);
      } else {
        rewritten.add(name);
        leftNs = Math.max(leftNs, read.getValue());
      }
    }
    NameLedger.Found left = new NameLedger.Found(source, leftNs);
    // Whatever makes it count again is read later than this, and brings the records anew.
    if (!rewritten.isEmpty()) {
      remove(source, leftNs + 1);
    }
    boolean counts =
        (rewritten.isEmpty() || holding.stream().anyMatch(name -> cameBack(name, left, rewritten)))
            && !job.ledgers(source).isEmpty();
    boolean changed = storage.saveCurrent(source, counts ? content.snapshot() : null);
    return new FileEffect(changed, changed && !counts && !isNews, isNews && !counts);
  }

  /**
   * A file that is unchanged but read in another way, as when later files give it its rank, takes
   * its data along. An equal file that was read in the old way since then keeps its own.
   */
  private ContentLedger releaseMoved(String source, ContentLedger content) {
    ContentLedger rest = content;
    for (Map.Entry<String, Long> read : content.readNs().entrySet()) {
      String latest = ledgerOf(read.getKey()).latest().source();
      if (!latest.equals(source) && FileNotice.haveSameContent(source, latest)) {
        remove(source, read.getValue() + 1);
        rest = rest.without(read.getKey());
        storage.saveContent(source, rest);
      }
    }
    return rest;
  }

  /**
   * Whether a file was rewritten to a content after the others had left it. Where one reading saw
   * them all, that is so only if two files have swapped, and not if a backup follows its original.
   */
  private static boolean cameBack(
      NameLedger holder, NameLedger.Found left, List<NameLedger> rewritten) {
    NameLedger.Found before = holder.previous();
    return before.readNs() > left.readNs()
        || (before.readNs() == left.readNs()
            && rewritten.stream()
                .allMatch(
                    name ->
                        name.previous().source().equals(left.source())
                            && name.latest().source().equals(before.source())));
  }

  /** Earlier snapshots stay stored, as one counts again if the file of the latest is rewritten. */
  private FileEffect placeInSeries(FileNotice.Version version, boolean isNew) {
    Map<String, SnapshotMark> series = new HashMap<>(storage.current());
    series.values().removeIf(other -> !other.series().equals(version.snapshot().series()));
    boolean counts = SnapshotMark.withoutEarlier(series).contains(version.source());
    return new FileEffect(
        false, isNew && counts && series.size() > 1 && !version.snapshot().partial(), !counts);
  }

  private void remove(String source, long belowNs) {
    remover.remove(source, belowNs);
    remover.remove(SnapshotMark.gaugesOf(source), belowNs);
  }

  private NameLedger ledgerOf(String name) {
    return Objects.requireNonNullElse(storage.name(name), NameLedger.EMPTY);
  }
}
