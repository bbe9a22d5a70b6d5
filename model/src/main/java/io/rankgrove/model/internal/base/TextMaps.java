package io.rankgrove.model.internal.base;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Unites named texts in a way that does not depend on their order of arrival. */
public final class TextMaps {
  /** What a name and its text take on the heap, besides their characters. */
  public static final long ENTRY_BYTES = 100;

  private TextMaps() {}

  /** Both maps' entries, sorted. Where they disagree, the value that sorts first. */
  public static Map<String, String> unite(Map<String, String> a, Map<String, String> b) {
    // The usual case, since the ranks of a job say the same.
    if (a.entrySet().containsAll(b.entrySet())) {
      return a;
    }
    Map<String, String> both = new TreeMap<>(a);
    b.forEach((name, text) -> both.merge(name, text, (x, y) -> x.compareTo(y) <= 0 ? x : y));
    return Collections.unmodifiableMap(both);
  }

  /** The characters of all names and texts. */
  public static long length(Map<String, String> texts) {
    long length = 0;
    // Most nodes have none, and an iterator costs more than all else that is done for a node.
    if (!texts.isEmpty()) {
      for (Map.Entry<String, String> text : texts.entrySet()) {
        length += text.getKey().length() + text.getValue().length();
      }
    }
    return length;
  }

  public static long heapBytes(Map<String, String> texts) {
    return length(texts) + ENTRY_BYTES * texts.size();
  }
}
