package io.rankgrove.model.internal.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.heap.HeapStorage;
import io.rankgrove.model.internal.merge.JobMerger;
import io.rankgrove.model.internal.read.OpenPaths.Group;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpenPathsTest {
  private static final Duration STALE_AFTER = Duration.ofSeconds(30);
  private static final List<String> PATH = List.of("read");

  private final HeapStorage storage = new HeapStorage();
  private final JobMerger merger = new JobMerger(storage, Limits.DEFAULT);

  @Test
  void threadsThatHaveFallenSilentAreKeptApartFromThoseThatStillSend() {
    hear(0, 1000, 0, 10_000);
    hear(1, 0, 0, 20_000);
    hear(0, 0, Fragment.NOTHING_OPEN, 99_000);
    hear(2, 0, 0, 99_000);

    OpenPaths where = at(100_000);

    assertThat(where.groups())
        .containsExactly(
            new Group(PATH, false, List.of(2), 1, 0, 0, List.of()),
            new Group(PATH, false, List.of(0, 1), 2, 0, 80_000, List.of()));
    assertThat(where.outside()).as("only a worker of this rank has died").containsExactly(0);
  }

  private void hear(int rank, int thread, int openNode, long arrivalMs) {
    merger.merge(
        Fragments.of(Fragments.TIME, "read=1").rank(rank).thread(thread).openNode(openNode).build(),
        arrivalMs);
  }

  private OpenPaths at(long nowMs) {
    JobStatus status = storage.progress().status("job", nowMs, STALE_AFTER);
    return OpenPaths.of(
        scope -> new JobSnapshot(status, false, List.of(storage.part(scope))), STALE_AFTER);
  }
}
