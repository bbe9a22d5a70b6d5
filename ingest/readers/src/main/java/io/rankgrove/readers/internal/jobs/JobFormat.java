package io.rankgrove.readers.internal.jobs;

import io.rankgrove.model.Message;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.RunPlan;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** A format whose runs are {@link WholeJob}s. It lists them oldest first. */
public interface JobFormat extends Format {
  /** Finds the jobs in some files. Exceptions name the file. */
  List<JobSurvey> survey(List<Input> inputs, ReadOptions options);

  /** How to read one of them. */
  Reading reading(JobSurvey job, ReadOptions options, Consumer<String> notes);

  @Override
  default List<RunPlan> runs(List<Input> inputs, ReadOptions options) {
    return survey(inputs, options).stream()
        .sorted(Comparator.comparingLong(JobSurvey::startedMs).thenComparing(JobSurvey::name))
        .map(job -> plan(job, options))
        .toList();
  }

  @Override
  default List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    return runs(inputs, options).stream()
        .flatMap(run -> run.readings().apply(notes).stream())
        .toList();
  }

  private RunPlan plan(JobSurvey job, ReadOptions options) {
    return new RunPlan(
        job.name(),
        job.notes(),
        job.inputs(),
        false,
        notes -> {
          if (options.rank().isPresent()
              || !options.parameters().isEmpty()
              || !options.components().isEmpty()) {
            throw ReadErrors.in(
                job.inputs().get(0).name(),
                Message.of(
                    "it holds a whole job, which has its own ranks, parameters and metrics; leave out %s",
                    Message.anyOption("rank", "param", "component")));
          }
          return List.of(reading(job, options, notes));
        });
  }
}
