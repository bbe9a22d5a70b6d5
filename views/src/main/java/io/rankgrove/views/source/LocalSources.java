package io.rankgrove.views.source;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.runs.ProfileRun;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Files on this machine.
 *
 * @param notes takes the lines that tell the user how files were grouped
 */
public record LocalSources(ReadOptions options, Consumer<String> notes, Consumer<Message> warnings)
    implements Sources {
  @Override
  public JobData open(String source) {
    List<String> found = new ArrayList<>();
    ProfileRun run = ProfileRun.findOne(List.of(SourceNames.path(source)), options, found::add);
    Profiles profiles = run.profiles(found);
    run.unusedOption().ifPresent(warnings);
    profiles.notes().forEach(notes);
    return profiles.merge().data();
  }

  @Override
  public ScalingInputs experiment(List<String> sources) {
    return new ScalingInputs(sources.stream().map(SourceNames::path).toList(), options, notes);
  }

  @Override
  public void warn(Message warning) {
    warnings.accept(warning);
  }

  @Override
  public Limits limits() {
    return options.limits();
  }
}
