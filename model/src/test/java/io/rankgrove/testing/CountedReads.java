package io.rankgrove.testing;

import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** A job that notes how it is read. */
public final class CountedReads implements JobData {
  public final List<OptionalInt> opened = new ArrayList<>();
  public final List<HistoryQuery> queries = new ArrayList<>();
  private final JobData job;

  public CountedReads(JobData job) {
    this.job = job;
  }

  @Override
  public JobSnapshot open(Scope scope) {
    opened.add(scope.rank());
    return job.open(scope);
  }

  @Override
  public JobSnapshot history(HistoryQuery query) {
    queries.add(query);
    return job.history(query);
  }
}
