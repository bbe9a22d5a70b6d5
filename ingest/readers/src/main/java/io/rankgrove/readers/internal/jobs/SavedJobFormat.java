package io.rankgrove.readers.internal.jobs;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.schemas.internal.SavedJobFile;
import java.util.List;
import java.util.function.Consumer;

/** The files that {@code jobs export} writes. */
public final class SavedJobFormat implements JobFormat {
  @Override
  public String name() {
    return "saved-job";
  }

  /** The name counts too, so that a file with a damaged start is refused and not skipped. */
  @Override
  public boolean recognises(Input input) {
    return input.head().hasMagic(0, SavedJobFile.MAGIC)
        || input.fileName().endsWith(SavedJobFile.EXTENSION);
  }

  @Override
  public List<JobSurvey> survey(List<Input> inputs, ReadOptions options) {
    return inputs.stream().map(input -> new SavedJob(input).survey()).toList();
  }

  @Override
  public Reading reading(JobSurvey job, ReadOptions options, Consumer<String> notes) {
    Input input = job.inputs().get(0);
    SavedJob saved = new SavedJob(input);
    notes.accept(input.name() + ": " + saved.describe());
    return new Reading(input, saved);
  }
}
