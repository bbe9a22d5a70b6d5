package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.RangeSnapshot;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.streams.state.internals.InMemoryKeyValueStore;

/** A partition with one small job that has a tree in one rank and a call graph in another. */
public final class SampleJob {
  public static final String NAME = "job";

  private SampleJob() {}

  public static TaskStore emptyStore() {
    return new TaskStore(openStore());
  }

  static InMemoryKeyValueStore openStore() {
    return new InMemoryKeyValueStore("jobs") {
      @Override
      public boolean isOpen() {
        return true;
      }
    };
  }

  /** A writer with ample memory. */
  public static JobWriter writer(TaskStore store, boolean keepsHistory) {
    return writer(store, keepsHistory, new MergeMemory(1L << 30));
  }

  public static JobWriter writer(TaskStore store, boolean keepsHistory, MergeMemory memory) {
    return writer(store, keepsHistory, memory, "log");
  }

  /** Takes the id of the fragments topic. */
  public static JobWriter writer(
      TaskStore store, boolean keepsHistory, MergeMemory memory, String log) {
    WriterSettings settings =
        new WriterSettings(
            Limits.DEFAULT,
            keepsHistory,
            WriterSettings.CHECKPOINT_WITHIN,
            memory,
            log,
            new LongAdder());
    return new JobWriter(store, settings, () -> 0, IllegalStateException::new);
  }

  /** Leaves everything in the store, as a clean stop does. */
  public static void stop(JobWriter writer) {
    writer.stopWritingBehind();
    while (writer.isBehind()) {
      writer.maintainByOneStep();
    }
    writer.flush();
    writer.close();
  }

  public static GraphFrame frame(JobWriter writer, String job) {
    return FrameAssembler.assemble(data(writer, job), Scope.ALL, Limits.DEFAULT);
  }

  /** A job that lies in one partition. */
  public static JobData data(JobWriter writer, String job) {
    JobSource reader = writer.reader();
    JobStatus status = reader.progress(job).orElseThrow().status(job, 0, Duration.ofDays(1));
    return new JobData() {
      @Override
      public JobSnapshot open(Scope scope) {
        return new JobSnapshot(status, true, List.of(reader.open(job, scope).orElseThrow()));
      }

      @Override
      public JobSnapshot history(HistoryQuery query) {
        return new JobSnapshot(status, true, List.of(reader.history(job, query).orElseThrow()));
      }

      @Override
      public RangeSnapshot ranges(Scope scope) {
        return new RangeSnapshot(status, true, List.of(reader.ranges(job, scope).orElseThrow()));
      }
    };
  }

  public static JobSource source() {
    TaskStore store = emptyStore();
    Shape.Builder graph = Shape.builder();
    graph.add(Shape.ROOT, "f");
    graph.add(Shape.ROOT, "g");
    graph.link(Shape.ROOT, 0);
    graph.link(0, 1);
    JobWriter writer = writer(store, true);
    Fragment.Builder fragment =
        Fragments.of(Fragments.TIME, "main=1", "main/a/b=2", "main/c=3")
            .rankCount(3)
            .host("node")
            .parameters(Map.of("n", "2"));
    writer.merge(fragment.build(), 0, 1);
    MetricColumn calls =
        MetricColumn.of(Fragments.TIME, new double[] {4, 5}).with(Field.LAPS, new double[] {1, 2});
    writer.merge(
        fragment
            .rank(1)
            .metadata(Map.of(Fragment.FAILURE, "exit:3 2"))
            .shape(graph.build())
            .columns(calls)
            .build(),
        1,
        2);
    Track waits = Track.builder("mpi").add(10, 20, "MPI_Wait").add(5, 30, "MPI_Recv", 2).build();
    writer.merge(TimeRanges.builder(NAME, "s", 0).rank(1).tracks(waits).build(), 3);
    return writer.reader();
  }
}
