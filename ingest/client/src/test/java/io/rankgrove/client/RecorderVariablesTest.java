package io.rankgrove.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecorderVariablesTest {
  @ParameterizedTest
  @CsvSource({".25, 250", "5e-2, 50", "86400, 86400000", "86401, 1000", "0, 1000", "5d, 1000"})
  void takesAnIntervalFromAMillisecondToADay(String text, long ms) {
    assertThat(new RecorderVariables(Map.of("RANKGROVE_INTERVAL", text)).flushInterval())
        .hasMillis(ms);
  }

  @Test
  void decodesMetadataAndPassesOverWhatItCannot() {
    String text = "command=a%2Cb%3D%C3%A9+c,broken=100%,x%20y=";

    assertThat(new RecorderVariables(Map.of("RANKGROVE_METADATA", text)).metadata())
        .isEqualTo(Map.of("command", "a,b=é+c", "x y", ""));
  }

  @Test
  void readsParametersAndRangesAndPassesOverWhatItCannot() {
    RecorderVariables variables =
        new RecorderVariables(
            Map.of(
                "RANKGROVE_PARAMS",
                "n=20, mesh = a=b,oops,",
                "RANKGROVE_RANGES",
                "solve, io=write*"));

    assertThat(variables.parameters()).isEqualTo(Map.of("n", "20", "mesh", "a=b"));
    assertThat(variables.ranges()).containsExactly("solve", "io=write*");
  }
}
