package io.rankgrove.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.bench.WorkloadSpec.Variety;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkloadTest {
  private final Workload workload = new Workload(WorkloadSpec.of(4, 20_000).with(Variety.SAMPLED));
  private final InMemoryJob job = new InMemoryJob(Workload.JOB, Limits.DEFAULT);

  @Test
  void aSamplersDeltaHasAFewHundredDeepPathsWithTheirAncestors() {
    workload.nextRound(
        delta -> {
          assertThat(delta.shape().levels()).isEqualTo(30);
          assertThat(delta.shape().size()).isBetween(2_000, 4_000);
        });

    assertThat(workload.records()).isEqualTo(4 * 300);
  }

  @Test
  void theCheckNoticesOneLostDelta() {
    List<Fragment> deltas = new ArrayList<>();
    workload.nextRound(deltas::add);
    deltas.subList(1, deltas.size()).forEach(job::add);

    assertThatThrownBy(() -> workload.check(name -> job.data(), 0))
        .hasMessageContaining("the merge is wrong");
    job.add(deltas.get(0));
    workload.check(name -> job.data(), 0);
  }

  @Test
  void aMeasurementWithTooFewCheckpointsFails() {
    assertThat(new MergeCost(Cost.NONE, 1, 32, 2).checkpointShare("kind").value()).isEqualTo(1);
    assertThatThrownBy(() -> new MergeCost(Cost.NONE, 1, 33, 2).checkpointShare("kind"))
        .hasMessageContaining("less than one in 16");
  }
}
