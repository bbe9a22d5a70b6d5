package io.rankgrove.model.query;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.model.internal.base.Interruption;
import java.util.BitSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What an expression chooses among: a frame's rows, or its nodes.
 *
 * @param match null until a query states one
 */
record QueryDomain(GraphFrame frame, boolean byRow, @Nullable Match match) {
  static QueryDomain rowsOf(GraphFrame frame) {
    return new QueryDomain(frame, true, null);
  }

  static QueryDomain nodesOf(GraphFrame frame) {
    return new QueryDomain(frame, false, null);
  }

  QueryDomain orMatching(Match fallback) {
    return match == null ? new QueryDomain(frame, byRow, fallback) : this;
  }

  int size() {
    return byRow ? frame.rows().size() : frame.graph().size();
  }

  BitSet whereNode(IntPredicate test) {
    BitSet nodes = new BitSet();
    for (int id = 0; id < frame.graph().size(); id++) {
      Interruption.check();
      nodes.set(id, test.test(id));
    }
    return byRow ? frame.rows().ofNodes(nodes) : nodes;
  }

  BitSet leaves() {
    return whereNode(id -> frame.graph().children(id).length == 0);
  }

  /** The members, given the rows that pass and whether a node without rows does. */
  BitSet ofRows(BitSet passing, boolean withoutRows) {
    if (byRow) {
      return passing;
    }
    Rows rows = frame.rows();
    BitSet nodes = rows.nodesOf(passing);
    if (match == Match.ALL) {
      BitSet failing = rows.all();
      failing.andNot(passing);
      nodes.andNot(rows.nodesOf(failing));
    }
    if (withoutRows) {
      BitSet absent = rows.nodesOf(rows.all());
      absent.flip(0, size());
      nodes.or(absent);
    }
    return nodes;
  }
}
