package io.rankgrove.client.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import io.rankgrove.testing.LaunchCase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JobIdentityTest {
  private static final String SHELL = "1-1";

  @TempDir Path temporary;
  private int lastPid = 1;

  static List<LaunchCase> launches() throws IOException {
    return LaunchCase.readAll(Path.of("../launches.txt"));
  }

  @ParameterizedTest
  @MethodSource("launches")
  void findsWhatTheTableOfAllRecordersSays(LaunchCase launch) {
    List<String> found = new ArrayList<>();
    for (List<LaunchCase.Layer> layers : launch.processes()) {
      JobIdentity it = process("app", layers);
      String job = it.claimJob(it.name(), it.rank(), it.rankCount());
      found.add(job + " " + it.rank() + "/" + it.rankCount());
    }
    launch.assertFound(found);
  }

  @ParameterizedTest
  @CsvSource({
    "org.example.Solver --plugin extra.jar, Solver",
    "heat/org.example.Solver, Solver",
    "/opt/my apps/heat-1.2.jar -n 4, heat-1.2",
    "target/heat.jar, heat",
    "jdk.compiler/com.sun.tools.javac.launcher.Main src/Heat.java 4, Heat",
    "'', java"
  })
  void namesTheJobAfterTheProgram(String command, String program) {
    assertThat(process(command, Map.of()).name()).isEqualTo(program);
  }

  @Test
  void givesRanksInOneProcessOneRunUntilARankStartsAgain() {
    JobIdentity it = process("app", Map.of());
    List<String> jobs = Stream.of(0, 1, 1, 0).map(rank -> it.claimJob("heat", rank, 2)).toList();

    String first = jobs.get(0);
    assertThat(jobs).containsExactly(first, first, first + ".2", first + ".2");
  }

  @Test
  void givesEachRecorderOfAPlainProcessARunWithoutAFile() {
    JobIdentity it = process("app", Map.of());
    String first = it.claimJob("heat", 0, 1);

    assertThat(it.claimJob("heat", 0, 1)).isEqualTo(first + ".2");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void doesNotTakeARankThatTheProgramGivesForTheOnlyOne() {
    assertThat(process("app", Map.of()).rankCountFor(0)).isZero();
    assertThat(process("app", Map.of("WORLD_SIZE", "4")).rankCountFor(3)).isEqualTo(4);
    assertThat(process("app", Map.of("WORLD_SIZE", "4")).rankCountFor(4)).isZero();
  }

  @Test
  void leavesRoomForTheRunAndRefusesAnImpossibleName() {
    JobIdentity named = process("app", Map.of("RANKGROVE_RUN", "r".repeat(100)));

    assertThat(process("app", Map.of()).claimJob("x".repeat(200), 0, 1)).matches("x{180}@\\w{8}");
    assertThat(named.claimJob("🌲".repeat(100), 0, 1))
        .isEqualTo("🌲".repeat(67) + "@" + "r".repeat(64));
    assertThatThrownBy(() -> named.claimJob(" ", 0, 1)).isInstanceOf(BadInputException.class);
  }

  private JobIdentity process(String command, Map<String, String> variables) {
    return process(command, List.of(new LaunchCase.Layer(variables, List.of())));
  }

  /** Starts from a shell that outlives every process before it. */
  private JobIdentity process(String command, List<LaunchCase.Layer> layers) {
    Map<String, String> environment = new HashMap<>(Map.of("TMPDIR", temporary.toString()));
    List<Ancestor> ancestry = new ArrayList<>();
    ancestry.add(new Ancestor(SHELL, Map.copyOf(environment), List.of()));
    for (LaunchCase.Layer layer : layers) {
      environment.putAll(layer.variables());
      ancestry.add(0, new Ancestor(++lastPid + "-1", Map.copyOf(environment), layer.arguments()));
    }
    return new JobIdentity(
        new Surroundings(environment, ancestry), command, id -> !id.equals(SHELL));
  }
}
