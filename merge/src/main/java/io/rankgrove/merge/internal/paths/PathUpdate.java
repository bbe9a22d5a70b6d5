package io.rankgrove.merge.internal.paths;

import io.rankgrove.merge.internal.paths.PathStore.Progress;
import io.rankgrove.merge.internal.paths.PathStore.Sent;
import io.rankgrove.model.Hashes;
import io.rankgrove.schemas.internal.paths.PathRecord;
import java.util.Map;

/**
 * Makes a job's records in the topic equal to one stored tree, a slice at a time. A deletion is an
 * update to a tree without paths. What is stored is true after every slice, so an update may be
 * dropped or lost at any point, and the next one mends the rest.
 */
final class PathUpdate {
  private static final int SLICE_RECORDS = 500;
  private static final int SLICE_BYTES = 1 << 20;

  /** The last two are needed only if the topic then has more records than the tree. */
  private enum Phase {
    SEND_CHANGED,
    MARK_PRESENT,
    REMOVE_UNMARKED
  }

  private final PathStore store;
  private final PathMirror.Topic topic;
  private final String job;
  private final long version;

  private Phase phase = Phase.SEND_CHANGED;
  private RecordCursor cursor;
  private long recordsInTree;
  private String checkedUpTo = "";

  private int sliceRecords;
  private long sliceBytes;
  private int sliceGain;

  /** A deletion has {@link PathStore#NO_VERSION}. */
  PathUpdate(PathStore store, PathMirror.Topic topic, String job, long version, RecordCursor tree) {
    this.store = store;
    this.topic = topic;
    this.job = job;
    this.version = version;
    cursor = tree;
  }

  /** Does one slice, and returns whether it was the last. */
  boolean advance() {
    sliceRecords = 0;
    sliceBytes = 0;
    sliceGain = 0;
    boolean phaseEnded =
        switch (phase) {
          case SEND_CHANGED -> cursor.advance(this::sendIfChanged);
          case MARK_PRESENT -> cursor.advance(this::markPresent);
          case REMOVE_UNMARKED -> removeUnmarked();
        };
    Progress progress = store.progress(job).unfinished(sliceGain, 0);
    boolean isEqual = progress.records() == recordsInTree;
    if (phase == Phase.REMOVE_UNMARKED ? isEqual || phaseEnded : isEqual && phaseEnded) {
      finish(progress);
      return true;
    }
    if (sliceGain != 0) {
      store.saveProgress(job, progress);
    }
    if (phaseEnded) {
      phase = phase == Phase.SEND_CHANGED ? Phase.MARK_PRESENT : Phase.REMOVE_UNMARKED;
      cursor = cursor.fromTheStart();
    }
    return false;
  }

  private boolean sendIfChanged(PathRecord record) {
    String key = record.keyInJob();
    byte[] value = record.encode();
    long hash = Hashes.ofLabel(value, 0, value.length) ^ topic.id();
    Sent last = store.sent(job, key);
    if (last == null || last.hash() != hash) {
      topic.sender().send(PathRecord.key(job, key), value);
      store.saveSent(job, key, new Sent(hash, version));
    }
    sliceGain += last == null ? 1 : 0;
    recordsInTree++;
    sliceBytes += value.length;
    return ++sliceRecords < SLICE_RECORDS && sliceBytes < SLICE_BYTES;
  }

  private boolean markPresent(PathRecord record) {
    Sent last = store.sent(job, record.keyInJob());
    if (last != null && last.version() != version) {
      store.saveSent(job, record.keyInJob(), new Sent(last.hash(), version));
    }
    return ++sliceRecords < SLICE_RECORDS;
  }

  private boolean removeUnmarked() {
    Map<String, Sent> slice = store.sentAfter(job, checkedUpTo, SLICE_RECORDS);
    slice.forEach(
        (key, sent) -> {
          if (sent.version() != version) {
            topic.sender().send(PathRecord.key(job, key), null);
            store.saveSent(job, key, null);
            sliceGain--;
          }
          checkedUpTo = key;
        });
    return slice.size() < SLICE_RECORDS;
  }

  private void finish(Progress progress) {
    for (int index = 0; index < progress.blocks(); index++) {
      store.saveBlock(job, index, null);
    }
    store.saveProgress(
        job,
        version == PathStore.NO_VERSION
            ? null
            : new Progress(topic.id(), version, progress.records(), 0));
  }
}
