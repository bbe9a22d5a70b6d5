package io.rankgrove.readers.internal.cube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.ranks.AcrossRanks;
import io.rankgrove.model.ranks.Distribution;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.readers.Reading;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The view across ranks of public Cube files, against Extra-P's measurements of them. */
class CubeScalingTest {
  @ParameterizedTest
  @CsvSource({
    "simple_threaded, example.f2/cube-example2.cubex, 2",
    "simple_threaded, example.f5/cube-example5.cubex, 5",
    "single_parameter, mm.x1y1z1.r1/profile.cubex, 1",
    "single_parameter, mm.x2000y1z1.r1/profile.cubex, 2000"
  })
  void shouldPoolLocationsAsExtraPDoes(String set, String run, double point) throws IOException {
    Path folder = Reading.reference("scaling-and-traces/cubesets/" + set);
    InMemoryJob job = Reading.job(folder.resolve("input").resolve(run));
    JsonNode answers = new ObjectMapper().readTree(folder.resolve("expected.json").toFile());

    for (Scaling scaling : Scaling.values()) {
      JsonNode all = answers.required(scaling.name().toLowerCase(Locale.ROOT)).required("series");
      assertThat(all).isNotEmpty();
      for (JsonNode series : all) {
        String path = series.get("callpath").asText().replace("->", ">");
        AcrossRanks view = new AcrossRanks().metric(series.get("metric").asText()).path(path);
        Distribution ours = view.scaling(scaling).report(job).rows().get(0).distribution();
        JsonNode theirs =
            series
                .get("measurements")
                .valueStream()
                .filter(measurement -> measurement.at("/point/0").asDouble() == point)
                .findFirst()
                .orElseThrow();
        double[] expected =
            Stream.of("mean", "median", "min", "max", "std")
                .mapToDouble(statistic -> theirs.required(statistic).asDouble())
                .toArray();
        assertThat(new double[] {ours.mean(), ours.median(), ours.min(), ours.max(), ours.stddev()})
            .as("%s of %s, %s", series.get("metric"), path, scaling)
            .containsExactly(expected, within(1e-9 * ours.max()));
      }
    }
  }
}
