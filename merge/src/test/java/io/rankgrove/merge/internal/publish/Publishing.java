package io.rankgrove.merge.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.merge.internal.active.SampleJob;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.internal.Chunk;
import io.rankgrove.schemas.internal.MergedTreeCodec;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** Takes partials through the second stage's store to the tree that a consumer decodes. */
public final class Publishing {
  static final String JOB = "job";
  private static final int PARTITIONS = 4;

  private Publishing() {}

  public static MemoryAllowance plenty() {
    return new MemoryAllowance(Long.MAX_VALUE);
  }

  static TreeStore storeOf(List<? extends Collection<byte[]>> partials) {
    TreeStore store = new TreeStore(SampleJob.emptyStore());
    for (int partition = 0; partition < partials.size(); partition++) {
      int count = partials.get(partition).size();
      int index = 0;
      for (byte[] payload : partials.get(partition)) {
        store.saveChunk(partition, new Chunk(JOB, 1, index++, count, payload));
      }
    }
    return store;
  }

  public static MergedTree tree(TreeStore store, String job, MemoryAllowance memory) {
    StoredPartials partials = new StoredPartials(store, job, PARTITIONS);
    StoredPartials.State state;
    do {
      state = partials.read(memory);
    } while (state == StoredPartials.State.READING);
    assertThat(state).isEqualTo(StoredPartials.State.READ);
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    new MergedTreeMaker(progress -> progress.status(job, 0, Duration.ofDays(1)), 1, 0)
        .make(partials, memory)
        .payloads()
        .forEach(whole::writeBytes);
    return MergedTreeCodec.decode(whole.toByteArray());
  }
}
