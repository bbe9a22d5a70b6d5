package io.rankgrove.views.frame;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.RankStatus;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs steps on one source. Leading rank and thread steps are pushed down into the read. */
final class Evaluation {
  private final JobData job;
  private final Function<String, JobData> operands;
  private final Scope widest;
  private final Limits limits;
  private final boolean tracesPaths;
  private @Nullable JobStatus status;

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

  /** A frame, and in words the locations that each of its numbers stands for. */
  record Result(GraphFrame frame, String caption, Map<Long, Origin> origins) {
    Result withPhrase(String phrase) {
      return new Result(frame, caption.isEmpty() ? phrase : caption + ", " + phrase, origins);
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
        if (frame.unreducedValues() / 2 > limits.get(Limit.FRAME_VALUES)) {
          // A question has the memory for the ranks of two frames, but not of many operands.
          frame = frame.withoutUnreduced();
        }
      }
      if (steps.get(at) instanceof Step.Locating step) {
        caption.add(step);
      } else {
        caption.recount(frame.rows());
      }
    }
    return new Result(frame, caption.text(), origins.byPathId());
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
      return binary.operation().apply(frame, operand(binary.operand(), earlier).frame());
    }
    if (step instanceof Step.Locating locating) {
      return locating.apply(frame);
    }
    if (step instanceof Step.Filter filter) {
      GraphFrame kept = filter.apply(frame);
      if (tracesPaths && filter.squash() != Squash.NONE && frame.graph().isTree()) {
        origins = origins.squashed(frame.graph(), filter.nodes(frame));
      }
      return kept;
    }
    return step instanceof Step.Transform transform
        ? transform.operation().apply(frame)
        : foldLibraries(frame);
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
