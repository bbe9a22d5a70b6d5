package io.rankgrove.views.frame;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.base.Interruption;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs steps on one source, letting the read do as many of the first ones as it can. */
final class Evaluation {
  private final JobData job;
  private final Function<String, JobData> operands;
  private final Scope widest;
  private final Limits limits;
  private @Nullable JobStatus status;

  Evaluation(JobData job, Function<String, JobData> operands, Scope widest, Limits limits) {
    this.job = job;
    this.operands = operands;
    this.widest = widest;
    this.limits = limits;
  }

  /** A frame, and in words the locations that each of its numbers stands for. */
  record Result(GraphFrame frame, String caption) {}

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
    return new Result(frame, caption.text());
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
      return binary.operation().apply(frame, operand(binary.operand(), earlier));
    }
    return step instanceof Step.Transform transform
        ? transform.operation().apply(frame)
        : ((Step.Locating) step).apply(frame);
  }

  private GraphFrame operand(String source, List<Step> earlier) {
    Evaluation operand = new Evaluation(operands.apply(source), operands, widest, limits);
    try {
      return operand.run(earlier.stream().filter(Step.Locating.class::isInstance).toList()).frame();
    } catch (FrameTooLargeException e) {
      throw e;
    } catch (BadInputException e) {
      throw e.after("in the operand " + source + ", ");
    }
  }
}
