package io.rankgrove.views.format.timemory;

import io.rankgrove.model.Node;
import io.rankgrove.model.frame.Graph;

/** What timemory tells records apart by. */
record RecordKey(int depth, long hash, long rollingHash, String label) {
  /**
   * The key of each node. Readers find a record's parent through its rolling hash, so a node that a
   * squash has moved, or one of a call graph, gets the depth and rolling hash of its new place.
   */
  static RecordKey[] of(Graph graph) {
    RecordKey[] keys = new RecordKey[graph.size()];
    for (int id = 0; id < keys.length; id++) {
      Node node = graph.node(id);
      RecordKey parent = graph.parent(id) == Graph.NO_PARENT ? null : keys[graph.parent(id)];
      long rollingHash = node.hash() + (parent == null ? 0 : parent.rollingHash);
      int depthHere = parent == null ? 0 : parent.depth + 1;
      int depth = rollingHash == node.rollingHash() ? node.depth() : depthHere;
      keys[id] = new RecordKey(depth, node.hash(), rollingHash, node.label());
    }
    return keys;
  }
}
