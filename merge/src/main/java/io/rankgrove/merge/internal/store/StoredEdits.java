package io.rankgrove.merge.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.internal.catalog.JobEdits;
import io.rankgrove.schemas.internal.JobEditCodec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The edits of jobs, by the names that they were sent under. Every partition has all of them, with
 * or without data of the job. The new names are also on the heap. Not thread-safe.
 */
public final class StoredEdits {
  private final TaskStore store;
  private final char letter;

  /** The few jobs that have an entry, which spares all others a look into the store. */
  private final Set<String> edited = new HashSet<>();

  private final Map<String, String> nameBySentAs = new HashMap<>();
  private final NavigableMap<String, String> sentAsByName = new TreeMap<>();

  private StoredEdits(TaskStore store, char letter) {
    this.store = store;
    this.letter = letter;
    store.forEach(keyOf(""), (key, value) -> index(StoreKeys.jobOfHeader(key), decode(value)));
  }

  /** Those that hold in this partition. */
  public static StoredEdits applied(TaskStore store) {
    return new StoredEdits(store, StoreKeys.EDITS);
  }

  /** Those of the partition that decides, of which the latest may still be on their way. */
  public static StoredEdits decided(TaskStore store) {
    return new StoredEdits(store, StoreKeys.DECIDED_EDITS);
  }

  public JobEdits get(String sentAs) {
    byte[] value = edited.contains(sentAs) ? store.get(keyOf(sentAs)) : null;
    return value == null ? JobEdits.NONE : decode(value);
  }

  public void put(String sentAs, JobEdits edits) {
    index(sentAs, edits);
    if (!edits.isEmpty()) {
      store.put(keyOf(sentAs), JobEditCodec.write(StoredFormat.start(), edits).toBytes());
    } else if (edited.remove(sentAs)) {
      store.put(keyOf(sentAs), null);
    }
  }

  public boolean isRenamed(String sentAs) {
    return nameBySentAs.containsKey(sentAs);
  }

  public Map<String, String> newNames() {
    return Map.copyOf(nameBySentAs);
  }

  public String nameOf(String sentAs) {
    return nameBySentAs.getOrDefault(sentAs, sentAs);
  }

  /** The job that was renamed to this, if any. */
  public @Nullable String holderOf(String name) {
    return sentAsByName.get(name);
  }

  /** The jobs that were renamed to something with this start. */
  public Stream<String> holdersOfPrefix(String prefix) {
    return sentAsByName.tailMap(prefix).entrySet().stream()
        .takeWhile(job -> job.getKey().startsWith(prefix))
        .map(Map.Entry::getValue);
  }

  private void index(String sentAs, JobEdits edits) {
    if (!edits.isEmpty()) {
      edited.add(sentAs);
    }
    String before = nameBySentAs.remove(sentAs);
    if (before != null) {
      sentAsByName.remove(before, sentAs);
    }
    if (!edits.nameOr(sentAs).equals(sentAs)) {
      nameBySentAs.put(sentAs, edits.name());
      sentAsByName.put(edits.name(), sentAs);
    }
  }

  private Bytes keyOf(String sentAs) {
    return Bytes.wrap((letter + sentAs).getBytes(UTF_8));
  }

  private static JobEdits decode(byte[] value) {
    return JobEditCodec.read(StoredFormat.open(value));
  }
}
