package io.rankgrove.views.frame;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.trend.TrendSource;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import io.rankgrove.views.source.Sources;
import java.util.List;
import java.util.function.Function;

/** Sources that a test has at hand. */
public record HeapSources(Function<String, JobData> jobs) implements Sources {
  @Override
  public JobData open(String source) {
    return jobs.apply(source);
  }

  @Override
  public ScalingInputs experiment(List<String> sources) {
    throw new UnsupportedOperationException("there are no files");
  }

  @Override
  public List<TrendSource> series(List<String> sources) {
    throw new UnsupportedOperationException("there are no files");
  }

  @Override
  public boolean isSelector(String source) {
    return false;
  }

  @Override
  public List<ScalingRun> selected(List<String> selectors) {
    throw new UnsupportedOperationException("there are no files");
  }

  @Override
  public Limits limits() {
    return Limits.DEFAULT;
  }

  @Override
  public void warn(Message warning) {
    throw new AssertionError(warning);
  }
}
