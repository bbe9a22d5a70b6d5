package io.rankgrove.readers.internal.chrome;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Eight steps of DistributedDataParallel on two ranks, as torch.profiler exported them. Beside the
 * traces lie its {@code key_averages()}: each name's calls, total time and own time.
 */
class KeyAveragesTest {
  private static final Offset<Double> NANOSECOND = within(1e-3);

  /** PyTorch counts one call where such an operator does nothing but call its namesake. */
  private static final Set<String> SELF_CALLING =
      Set.of("aten::mean", "aten::div_", "aten::div", "aten::mul");

  /** PyTorch gives no own time to what another thread finishes. */
  private static final String ASYNCHRONOUS = "gloo:all_reduce";

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void shouldGiveThePyTorchProfilersOwnSums(int rank, @TempDir Path directory) throws IOException {
    GraphFrame grouped =
        Reading.job(
                Samples.copy("pytorch/rank0.json.gz", directory),
                Samples.copy("pytorch/rank1.json.gz", directory))
            .frame()
            .selectRank(rank)
            .groupBy("name");
    Map<String, Double> calls = Samples.byName(grouped, "laps.time");
    Map<String, Double> total = Samples.byName(grouped, "time (inc)");
    Map<String, Double> own = Samples.byName(grouped, "time");
    JsonNode averages =
        new ObjectMapper()
            .readTree(Samples.copy("pytorch/key-averages-" + rank + ".json", directory).toFile());

    assertThat(total).hasSize(55).hasSize(averages.size());
    averages.forEachEntry(
        (name, expected) -> {
          assertThat(total.get(name)).as(name).isCloseTo(expected.get(1).asDouble(), NANOSECOND);
          assertThat(own.get(name))
              .as(name)
              .isCloseTo(expected.get(name.equals(ASYNCHRONOUS) ? 1 : 2).asDouble(), NANOSECOND);
          assertThat(calls.get(name))
              .as(name)
              .isEqualTo(expected.get(0).asDouble() + (SELF_CALLING.contains(name) ? 8 : 0));
        });
  }
}
