package io.rankgrove.views.frame;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.LibraryFolding;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.frame.Squash;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.base.Interruption;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.views.format.Derivation.Origin;
import io.rankgrove.views.option.EnumWords;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs steps on one source. Leading rank and thread steps are pushed down into the read. */
final class Evaluation {
  private final JobData job;
  private final Function<String, JobData> operands;
  private final Scope widest;
  private final Limits limits;
  private final boolean tracesPaths;
  private @Nullable JobStatus status;

  /** What the frame is reduced from, for as long as every step since could be taken on that. */
  private Optional<RankStatistic> statistic = Optional.empty();

  /** The statistic of a frame that has lost the ranks behind it, as it does to an operand. */
  private Optional<Aggregate> detachedStatistic = Optional.empty();

  private PathOrigins origins = PathOrigins.UNCHANGED;

  /** Only a drawing needs {@code tracesPaths}, which runs each filter twice. */
  Evaluation(
      JobData job,
      Function<String, JobData> operands,
      Scope widest,
      Limits limits,
      boolean tracesPaths) {
    this.job = job;
    this.operands = operands;
    this.widest = widest;
    this.limits = limits;
    this.tracesPaths = tracesPaths;
  }

  /**
   * A frame, and in words the locations that each of its numbers stands for.
   *
   * @param nonAdditive the statistic over ranks that its numbers are, if they do not add up
   */
  record Result(
      GraphFrame frame,
      String caption,
      Optional<RankStatistic> statistic,
      Optional<Aggregate> nonAdditive,
      Map<Long, Origin> origins) {
    Result withPhrase(String phrase) {
      return new Result(
          frame,
          caption.isEmpty() ? phrase : caption + ", " + phrase,
          statistic,
          nonAdditive,
          origins);
    }
  }

  Result run(List<Step> steps) {
    Scope scope = widest;
    int done = 0;
    while (done < steps.size() && steps.get(done) instanceof Step.Locating step) {
      Optional<Scope> narrower = step.narrow(scope);
      if (narrower.isEmpty()) {
        break;
      }
      scope = narrower.get();
      done++;
    }
    GraphFrame frame = read(scope);
    Caption caption = new Caption(status());
    for (int at = 0; at < steps.size(); at++) {
      if (at >= done) {
        frame = apply(steps.get(at), frame, steps.subList(0, at));
        Interruption.check();
        FrameTooLargeException.check((long) frame.rows().size() * frame.columns().size(), limits);
      }
      if (steps.get(at) instanceof Step.Locating step) {
        caption.add(step);
      } else {
        caption.recount(frame.rows());
      }
    }
    return new Result(frame, caption.text(), statistic, nonAdditive(), origins.byPathId());
  }

  /** Means add up over the same ranks, but no other statistic does. */
  private Optional<Aggregate> nonAdditive() {
    return statistic
        .map(RankStatistic::function)
        .filter(function -> function != Aggregate.MEAN)
        .or(() -> detachedStatistic);
  }

  private void detachStatistic() {
    detachedStatistic = nonAdditive();
    statistic = Optional.empty();
  }

  /** The source's state when {@link #run} read it. A file's frame does not carry it. */
  private JobStatus status() {
    return requireNonNull(status);
  }

  private GraphFrame read(Scope scope) {
    GraphFrame frame = FrameAssembler.assemble(this::open, scope, limits);
    List<Integer> ranks = status().ranks().stream().map(RankStatus::rank).toList();
    if (scope.rank().isPresent() && !ranks.contains(scope.rank().getAsInt())) {
      throw new BadInputException(
          "there is no data from rank "
              + scope.rank().getAsInt()
              + (ranks.isEmpty() ? "" : ", only from " + IntegerSet.describeRanks(ranks)));
    }
    if (scope.thread().isPresent() && frame.rows().size() == 0) {
      throw new BadInputException(
          Message.of(
              "there is no data from thread %s; %s shows every row's thread",
              scope.thread().getAsInt(), Message.option("format", "csv")));
    }
    return frame;
  }

  private JobSnapshot open(Scope scope) {
    JobSnapshot snapshot = job.open(scope);
    status = snapshot.status();
    return snapshot;
  }

  private GraphFrame apply(Step step, GraphFrame frame, List<Step> earlier) {
    if (step instanceof Step.Binary binary) {
      Result other = operand(binary.operand(), earlier);
      detachStatistic();
      detachedStatistic = detachedStatistic.or(other::nonAdditive);
      return binary.operation().apply(frame, other.frame());
    }
    if (step instanceof Step.Locating locating) {
      if (step instanceof Step.Reduce reduce && statistic.isEmpty()) {
        statistic = RankStatistic.of(frame, reduce.function());
      }
      return locating.apply(frame);
    }
    if (step instanceof Step.Columns columns) {
      return withinRanks(frame, columns::apply);
    }
    if (step instanceof Step.Filter filter) {
      GraphFrame kept =
          statistic.isPresent()
              ? withinRanks(frame, ranks -> filter.applyAsOn(frame, ranks))
              : filter.apply(frame);
      if (tracesPaths && filter.squash() != Squash.NONE && frame.graph().isTree()) {
        origins = origins.squashed(frame.graph(), filter.nodes(frame));
      }
      return filter.squash() == Squash.UPDATE_INCLUSIVE ? addedUp(kept) : kept;
    }
    if (step instanceof Step.Transform transform) {
      if (statistic.isPresent() && !transform.fitsEachRank().test(frame)) {
        detachStatistic();
      }
      return addedUp(withinRanks(frame, transform.operation()));
    }
    return addedUp(withinRanks(frame, this::foldLibraries));
  }

  /**
   * Changes the rows behind the frame's statistic and takes that anew, or else changes the frame.
   */
  private GraphFrame withinRanks(GraphFrame frame, UnaryOperator<GraphFrame> change) {
    statistic = statistic.map(old -> new RankStatistic(change.apply(old.ranks()), old.function()));
    return statistic.map(RankStatistic::reduced).orElseGet(() -> change.apply(frame));
  }

  private GraphFrame addedUp(GraphFrame frame) {
    return detachedStatistic
        .map(
            function ->
                frame.withRun(
                    frame
                        .run()
                        .withWarning(
                            "a step that cannot be taken within each rank combines paths whose %s may be that of different ranks"
                                .formatted(EnumWords.of(function)))))
        .orElse(frame);
  }

  private GraphFrame foldLibraries(GraphFrame frame) {
    Optional<LibraryFolding> folding = LibraryFolding.of(frame);
    if (tracesPaths) {
      folding.ifPresent(folded -> origins = origins.folded(frame.graph(), folded));
    }
    return folding.map(LibraryFolding::frame).orElse(frame);
  }

  private Result operand(String source, List<Step> earlier) {
    Evaluation operand = new Evaluation(operands.apply(source), operands, widest, limits, false);
    try {
      return operand.run(earlier.stream().filter(Step.Locating.class::isInstance).toList());
    } catch (FrameTooLargeException e) {
      throw e;
    } catch (BadInputException e) {
      throw e.after("in the operand " + source + ", ");
    }
  }
}
