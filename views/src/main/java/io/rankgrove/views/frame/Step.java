package io.rankgrove.views.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.frame.Selection;
import io.rankgrove.model.frame.Squash;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** One change to a frame. */
sealed interface Step {

  /** Computes a frame from another. */
  record Transform(UnaryOperator<GraphFrame> operation) implements Step {}

  /** Makes one node of each call into a library. */
  record FoldLibraries() implements Step {}

  /** Keeps the rows that an option's selection chooses. */
  record Filter(Selection selection, Squash squash, String option) implements Step {
    BitSet nodes(GraphFrame frame) {
      return frame.rows().nodesOf(selection.rows(frame));
    }

    GraphFrame apply(GraphFrame frame) {
      try {
        return frame.filter(selection, squash);
      } catch (BadInputException e) {
        throw e.forOption(option);
      }
    }
  }

  /** Sets a frame against that of another source. */
  record Binary(String operand, BinaryOperator<GraphFrame> operation) implements Step {}

  /** Selects or merges ranks and threads. Operands get these steps too, so that rows match. */
  sealed interface Locating extends Step {
    GraphFrame apply(GraphFrame frame);

    /** The narrower scope whose read includes this step; empty if it cannot be pushed down. */
    Optional<Scope> narrow(Scope scope);
  }

  /** Keeps one rank. */
  record OneRank(int rank) implements Locating {
    @Override
    public GraphFrame apply(GraphFrame frame) {
      return frame.selectRank(rank);
    }

    @Override
    public Optional<Scope> narrow(Scope scope) {
      boolean apart = scope.collapse() == Collapse.NONE || scope.collapse() == Collapse.THREADS;
      return apart && scope.rank().isEmpty() ? Optional.of(scope.withRank(rank)) : Optional.empty();
    }
  }

  /** Keeps one thread. */
  record OneThread(int thread) implements Locating {
    @Override
    public GraphFrame apply(GraphFrame frame) {
      return frame.selectThread(thread);
    }

    @Override
    public Optional<Scope> narrow(Scope scope) {
      boolean apart = scope.collapse() == Collapse.NONE || scope.collapse() == Collapse.RANKS;
      return apart && scope.thread().isEmpty()
          ? Optional.of(scope.withThread(thread))
          : Optional.empty();
    }
  }

  /** timemory's merge. */
  record Merge(Collapse collapse) implements Locating {
    @Override
    public GraphFrame apply(GraphFrame frame) {
      return frame.collapse(collapse);
    }

    @Override
    public Optional<Scope> narrow(Scope scope) {
      return Optional.of(scope.collapsed(collapse));
    }
  }

  /** Leaves one row per node. */
  record Reduce(Aggregate function) implements Locating {
    @Override
    public GraphFrame apply(GraphFrame frame) {
      return frame.reduce(function);
    }

    @Override
    public Optional<Scope> narrow(Scope scope) {
      return Optional.empty();
    }
  }
}
