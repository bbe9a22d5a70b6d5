package io.rankgrove.views.source;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.trend.TrendSource;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.runs.FoundRun;
import io.rankgrove.readers.internal.runs.ProfileRun;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import io.rankgrove.readers.internal.runs.SeriesInputs;
import io.rankgrove.readers.internal.runs.SeriesInputs.Selection;
import java.nio.file.Files;
import java.nio.file.Path;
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
  public List<TrendSource> series(List<String> sources) {
    return findSeries(sources).stream()
        .map(
            found -> new TrendSource(found.toRead(found.name()), found.label(), found.modifiedMs()))
        .toList();
  }

  @Override
  public boolean isSelector(String source) {
    if (SourceNames.isJob(source) || source.isEmpty()) {
      return false;
    }
    Selection selection = Selection.of(Path.of(source));
    return (Files.isDirectory(selection.path()) || Files.isRegularFile(selection.path()))
        && !(selection.choices().isEmpty() && options.runs().isEmpty());
  }

  @Override
  public List<ScalingRun> selected(List<String> selectors) {
    return findSelected(selectors).stream().map(found -> found.toRead(found.name())).toList();
  }

  /** The runs of {@link #series}, for a caller that sends their files. */
  public List<FoundRun> findSeries(List<String> sources) {
    return checked(SeriesInputs.series(selections(sources), options, notes));
  }

  /** The same for {@link #selected}. */
  public List<FoundRun> findSelected(List<String> selectors) {
    return checked(SeriesInputs.side(selections(selectors), options, notes));
  }

  private List<FoundRun> checked(List<FoundRun> runs) {
    runs.stream().flatMap(found -> found.run().unusedOption().stream()).limit(1).forEach(warnings);
    return runs;
  }

  private static List<Selection> selections(List<String> sources) {
    return sources.stream().map(SourceNames::path).map(Selection::of).toList();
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
