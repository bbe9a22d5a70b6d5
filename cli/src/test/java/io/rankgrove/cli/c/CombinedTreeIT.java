package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.SpooledJob;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.frame.GraphFrame;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Regions and the real sampler's stacks in one tree. */
class CombinedTreeIT extends CJobCase {
  @BeforeEach
  void sample() {
    environment.put("RANKGROVE_SAMPLE", "200");
  }

  @Test
  void hangsFunctionsBelowRegionsInATreeOfTheWallTime() throws IOException {
    long beforeNs = System.nanoTime();
    run(CBuild.program("combined"), "regions");
    double wallSeconds = (System.nanoTime() - beforeNs) / 1e9;
    Map<String, Double> inclusive = byPath("time (inc)");

    assertThat(inclusive)
        .containsKeys("program > step > compute", "program > step > rows > compute");
    assertThat(inclusive.keySet())
        .anyMatch(path -> path.startsWith("program > step > ") && path.endsWith("(blocked)"));
    assertThat(byPath("laps.time"))
        .containsEntry("program", 1.0)
        .containsEntry("program > step > short", 1000.0)
        .doesNotContainKey("program > step > compute");
    assertThat(byPath("time").values()).allMatch(seconds -> seconds >= 0);
    assertThat(inclusive.get("program")).isBetween(0.2, wallSeconds);
    assertThat(inclusive.get("(other threads)") + inclusive.get("program > step > rows"))
        .isBetween(0.1, inclusive.get("program > step"));
    assertThat(metadata()).containsEntry("threads", "2");
  }

  @Test
  void sendsTheSamplesOfTheLastIntervalInACrash() throws IOException {
    environment.put("RANKGROVE_INTERVAL", "3600");
    try (ChildProcess process = start(CBuild.program("combined"), "crash")) {
      assertThat(process.awaitExit().exitCode()).isEqualTo(128 + 6);
    }

    assertThat(metadata().get(Fragment.FAILURE)).startsWith("signal:SIGABRT");
    assertThat(byPath("time (inc)").get("program > step > compute")).isGreaterThan(0.05);
  }

  @Test
  void waitsForAProgramThatNamesItself() throws IOException {
    assertThat(run(CBuild.program("combined"), "name_late").err()).isEmpty();

    assertThat(spool().fragments())
        .isNotEmpty()
        .allMatch(fragment -> fragment.job().startsWith("late@") && fragment.rank() == 2);
    assertThat(byPath("time (inc)").get("program")).isGreaterThan(0.5);
  }

  @Test
  void decodesMetadataFromTheEnvironment() throws IOException {
    environment.remove("RANKGROVE_SAMPLE");
    environment.put("RANKGROVE_METADATA", "a%3Db=%20x%2c%C3%A9+y, load=100%,broken,odd=%zz%4");

    assertThat(run(CBuild.program("combined"), "regions").err())
        .contains("ignoring 'broken' in RANKGROVE_METADATA");
    assertThat(metadata())
        .containsAllEntriesOf(Map.of("a=b", " x,é+y", "load", "100%", "odd", "%zz%4"));
  }

  private Map<String, String> metadata() throws IOException {
    Map<String, String> all = new HashMap<>();
    spool().fragments().forEach(fragment -> all.putAll(fragment.metadata()));
    return all;
  }

  private Map<String, Double> byPath(String column) throws IOException {
    GraphFrame frame = SpooledJob.read(spoolDirectory()).merged().frame();
    Map<String, Double> values = new TreeMap<>();
    for (int row = 0; row < frame.rows().size(); row++) {
      double value = frame.findColumn(column).orElseThrow().get(row);
      List<String> path = frame.graph().path(frame.rows().node(row));
      if (!Double.isNaN(value)) {
        values.merge(String.join(" > ", path), value, Double::sum);
      }
    }
    return values;
  }
}
