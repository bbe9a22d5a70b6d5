package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.Run;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scenarios are in ingest/c/sampling/test/undisturbed.c, and check themselves. */
class SamplingIsHarmlessIT extends SamplingCase {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "short_sleeps",
        "handles_every_signal",
        "resets_every_signal",
        "masks_every_signal",
        "own_profiler",
        "waits_under_a_mask",
        "keeps_errno",
        "full_stack",
        "own_signal_stack",
        "large_signal_stack",
        "starts_children",
        "main_leaves_first",
        "exits_while_threads_run",
        "cancels_a_thread",
        "sets_its_user",
        "not_dumpable",
        "reuses_descriptors",
        "unshares"
      })
  void samplesAProgramThatNoticesNothing(String scenario) throws IOException {
    sampleWith(CBuild.library("rankgrove"));
    Run run = run(program("cc", "undisturbed.c", "-Wl,-z,now"), scenario);

    assertThat(run.out()).isEqualTo("done\n");
    assertThat(run.err()).isEmpty();
    assertThat(recordedPrograms()).containsExactly("undisturbed");
    assertThat(spooled().ending()).isEqualTo("complete");
    assertThat(tree().runningSamples()).isPositive();
  }
}
