package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.time.Track;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CBindingsIT extends CJobCase {
  @Test
  void leavesACxxRegionWhenAnExceptionPasses() throws IOException {
    CBuild.assumeInstalled("c++");
    run(CBuild.program("scope_guard"));
    assertThat(laps(watchAndAsk("show")))
        .isEqualTo(Map.of("main", 1, "main > fail", 2, "main > recover", 2));
  }

  @Test
  void dropsTheTrailingBlanksOfFortran() throws IOException {
    CBuild.assumeInstalled("gfortran");
    environment.put("RANKGROVE_INTERVAL", "600");
    run(CBuild.program("fortran_regions"));
    Fragment first = spool().fragments().get(1);

    assertThat(List.of(first.job(), first.rank(), first.parameters(), first.metadata()))
        .containsExactly("from Fortran", 1, Map.of("n", "3"), Map.of("language", "Fortran"));
    assertThat(first.shape().levels()).isEqualTo(2);
    assertThat(spool().tracks()).extracting(Track::category).containsExactly("step");
    assertThat(spool().tracks().get(0).size()).isEqualTo(3);
  }

  @Test
  void timesKokkosKernelsUnderItsRegions() throws IOException {
    run(CBuild.program("kokkos_events"), CBuild.library("rankgrove_kokkos"));
    JsonNode frame = watchAndAsk("show");

    assertComplete(frame);
    assertThat(frame.at("/metadata/mesh").asText()).isEqualTo("fine");
    assertThat(laps(frame))
        .isEqualTo(
            Map.of(
                "program", 1,
                "program > solve", 1,
                "program > solve > axpy", 1,
                "program > solve > dot", 1,
                "program > solve > offsets", 1,
                "program > Kokkos::deep_copy Cuda to Host", 1));
  }
}
