package io.rankgrove.views.source;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.trend.TrendSource;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import java.util.List;

/** Opens the sources of one question: files on this machine, or a server's jobs and uploads. */
public interface Sources {
  /**
   * Reads a source anew at each call, so that many runs need not be on the heap at once.
   *
   * @throws BadInputException naming the file, the place and the cause
   */
  JobData open(String source);

  /** Finds the runs, and Extra-P's files, in sources that are no jobs. */
  ScalingInputs experiment(List<String> sources);

  /** Finds the runs, at any depth, in sources that are no jobs. */
  List<TrendSource> series(List<String> sources);

  /** Whether a source is no job and chooses among the runs that it holds. */
  boolean isSelector(String source);

  /** All the runs that such sources choose. */
  List<ScalingRun> selected(List<String> selectors);

  /**
   * The name of a source that was opened, or of a run that {@link #experiment} found, as the user
   * knows it.
   */
  default String shown(String name) {
    return name;
  }

  /** Tells the user of something about the sources that the answer has no place for. */
  void warn(Message warning);

  Limits limits();
}
