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
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** One change to a frame. */
sealed interface Step {

  /**
   * Computes a frame from another, and may add values up.
   *
   * @param fitsEachRank whether it can be taken on the rows behind a {@link RankStatistic}, given
   *     the reduced frame
   */
  record Transform(UnaryOperator<GraphFrame> operation, Predicate<GraphFrame> fitsEachRank)
      implements Step {
    Transform(UnaryOperator<GraphFrame> operation) {
      this(operation, reduced -> true);
    }
  }

  /** Keeps the columns that a list names. */
  record Columns(String list) implements Step {
    GraphFrame apply(GraphFrame frame) {
      return frame.findColumn(list).isPresent()
          ? frame.select(list)
          : frame.select(list.strip().split("\\s*,\\s*", -1));
    }
  }

  /** Makes one node of each call into a library. */
  record FoldLibraries() implements Step {}

  /** Keeps the rows that an option's selection chooses. */
  record Filter(Selection selection, Squash squash, String option) implements Step {
    GraphFrame apply(GraphFrame frame) {
      return apply(frame, selection);
    }

    BitSet nodes(GraphFrame frame) {
      return frame.rows().nodesOf(selection.rows(frame));
    }

    /** Keeps all rows of the nodes that are chosen in a reduced frame of the same graph. */
    GraphFrame applyAsOn(GraphFrame reduced, GraphFrame frame) {
      return apply(
          frame,
          new Selection() {
            @Override
            public BitSet rows(GraphFrame all) {
              return all.rows().ofNodes(nodes(reduced));
            }

            @Override
            public String describe() {
              return selection.describe();
            }
          });
    }

    private GraphFrame apply(GraphFrame frame, Selection chosen) {
      try {
        return frame.filter(chosen, squash);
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
