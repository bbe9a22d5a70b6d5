package io.rankgrove.model.frame;

import java.util.Map;

/** What makes nodes equal wherever they stand: Hatchet's "frame". */
record Identity(String label, Map<String, String> attributes) {
  static Identity of(Graph graph, int id) {
    return new Identity(graph.node(id).label(), graph.node(id).attributes());
  }
}
