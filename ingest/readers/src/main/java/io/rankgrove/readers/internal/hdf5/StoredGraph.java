package io.rankgrove.readers.internal.hdf5;

import io.rankgrove.model.Hashes;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The nodes and links in one of our own files. */
final class StoredGraph {
  private static final int TEXT_WIDTH = 3;

  private record Key(long parent, long hash) {}

  private final Hdf5Group file;
  private final List<String> strings;

  private StoredGraph(Hdf5Group file) {
    this.file = file;
    strings = file.strings(Hdf5Layout.STRINGS);
  }

  /** The positions in the shape are the file's ids. */
  static Shape read(Hdf5Group file, Limits limits) {
    return new StoredGraph(file).shape(limits);
  }

  private Shape shape(Limits limits) {
    long[] parents = file.integers(Hdf5Layout.NODE_PARENT);
    limits.check(Limit.NODES, parents.length, "the node count");
    long[] labels = perNode(Hdf5Layout.NODE_LABEL, parents);
    long[] depths = perNode(Hdf5Layout.NODE_DEPTH, parents);
    long[] hashes = perNode(Hdf5Layout.NODE_HASH, parents);
    long[] rollingHashes = perNode(Hdf5Layout.NODE_ROLLING_HASH, parents);
    Map<Long, Map<String, String>> attributes = texts(Hdf5Layout.NODE_ATTRIBUTES);
    Map<Long, Map<String, String>> annotations = texts(Hdf5Layout.NODE_ANNOTATIONS);
    long[] edges = file.integers(Hdf5Layout.EDGES);
    Shape.Builder shape = Shape.builder();
    Set<Key> taken = new HashSet<>();
    for (int id = 0; id < parents.length; id++) {
      if (parents[id] < Shape.ROOT || parents[id] >= id) {
        throw file.problem(
            Hdf5Layout.NODE_PARENT, "the parent of node " + id + " must come before it");
      }
      int parent = edges.length == 0 ? (int) parents[id] : Shape.ROOT;
      // Nodes that steps left with equal keys would otherwise merge.
      long hash = taken.add(new Key(parent, hashes[id])) ? hashes[id] : Hashes.mix(hashes[id], id);
      shape.add(
          parent,
          new Node(
              (int) depths[id],
              hash,
              rollingHashes[id],
              string(Hdf5Layout.NODE_LABEL, labels[id]),
              attributes.getOrDefault((long) id, Map.of()),
              annotations.getOrDefault((long) id, Map.of())));
    }
    for (int i = 0; i < edges.length; i += 2) {
      shape.link(Math.toIntExact(edges[i]), Math.toIntExact(edges[i + 1]));
    }
    return shape.build();
  }

  private long[] perNode(String dataset, long[] parents) {
    long[] numbers = file.integers(dataset);
    if (numbers.length != parents.length) {
      throw file.problem(
          dataset, "it has %,d entries for %,d nodes".formatted(numbers.length, parents.length));
    }
    return numbers;
  }

  private Map<Long, Map<String, String>> texts(String dataset) {
    long[] entries = file.integers(dataset);
    Map<Long, Map<String, String>> texts = new HashMap<>();
    for (int i = 0; i < entries.length; i += TEXT_WIDTH) {
      texts
          .computeIfAbsent(entries[i], unused -> new HashMap<>())
          .put(string(dataset, entries[i + 1]), string(dataset, entries[i + 2]));
    }
    return texts;
  }

  private String string(String dataset, long position) {
    if (position < 0 || position >= strings.size()) {
      throw file.problem(
          dataset, "it refers to string %d of %,d".formatted(position, strings.size()));
    }
    return strings.get((int) position);
  }
}
