package io.rankgrove.views.frame;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.trend.TrendSource;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import io.rankgrove.views.source.Sources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens each source once, since standard input cannot be read again. */
final class OpenedSources implements Sources {
  private final Sources sources;
  private final Map<String, JobData> opened = new HashMap<>();

  OpenedSources(Sources sources) {
    this.sources = sources;
  }

  @Override
  public JobData open(String source) {
    return opened.computeIfAbsent(source, sources::open);
  }

  @Override
  public ScalingInputs experiment(List<String> names) {
    return sources.experiment(names);
  }

  @Override
  public List<ScalingRun> selected(List<String> names) {
    return sources.selected(names);
  }

  @Override
  public List<TrendSource> series(List<String> names) {
    return sources.series(names);
  }

  @Override
  public boolean isSelector(String source) {
    return sources.isSelector(source);
  }

  @Override
  public void warn(Message warning) {
    sources.warn(warning);
  }

  @Override
  public Limits limits() {
    return sources.limits();
  }
}
