package example;

import io.rankgrove.client.FragmentSink;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.time.TimeRanges;
import java.util.concurrent.CompletableFuture;

/** A sink that merges in this process. The recorder calls it from a thread of its own. */
final class LocalJob implements FragmentSink {
  private final InMemoryJob job;

  LocalJob(String name) {
    job = new InMemoryJob(name, Limits.DEFAULT);
  }

  synchronized GraphFrame frame() {
    return job.frame();
  }

  @Override
  public synchronized CompletableFuture<Void> send(Fragment fragment) {
    job.add(fragment);
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public synchronized CompletableFuture<Void> send(TimeRanges ranges) {
    job.add(ranges);
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void close() {}
}
