package io.rankgrove.views.frame;

import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** One change to a frame. */
sealed interface Step {

  /** Computes a frame from another. */
  record Transform(UnaryOperator<GraphFrame> operation) implements Step {}

  /** Sets a frame against that of another source. */
  record Binary(String operand, BinaryOperator<GraphFrame> operation) implements Step {}

  /**
   * Chooses or merges ranks and threads. Operands take these steps too, so that their rows pair.
   */
  sealed interface Locating extends Step {
    GraphFrame apply(GraphFrame frame);

    /** The scope that reads what this step would leave of another scope, if there is one. */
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
