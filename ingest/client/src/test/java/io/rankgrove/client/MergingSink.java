package io.rankgrove.client;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.testing.Fragments;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** Merges what it is sent, and misbehaves as a test tells it to. */
final class MergingSink implements FragmentSink {
  private final InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT);
  final List<Fragment> offered = new CopyOnWriteArrayList<>();
  final List<TimeRanges> ranges = new CopyOnWriteArrayList<>();
  volatile Function<Fragment, CompletableFuture<Void>> behaviour = this::store;

  @Override
  public CompletableFuture<Void> send(Fragment fragment) {
    offered.add(fragment);
    return behaviour.apply(fragment);
  }

  @Override
  public CompletableFuture<Void> send(TimeRanges more) {
    ranges.add(more);
    return CompletableFuture.completedFuture(null);
  }

  synchronized CompletableFuture<Void> store(Fragment fragment) {
    job.add(fragment);
    return CompletableFuture.completedFuture(null);
  }

  synchronized JobStatus status() {
    return job.status();
  }

  synchronized GraphFrame frame(Scope scope) {
    return job.frame(scope);
  }

  /** A column's entries with threads added up; none before the column exists. */
  List<String> entries(String column) {
    GraphFrame frame = frame(Scope.ALL.collapsed(Collapse.ALL));
    return frame.findColumn(column).isEmpty() ? List.of() : Fragments.entries(frame, column);
  }

  List<String> entries(String column, int thread) {
    return Fragments.entries(frame(Scope.ALL.withThread(thread)), column);
  }

  @Override
  public void close() {}
}
