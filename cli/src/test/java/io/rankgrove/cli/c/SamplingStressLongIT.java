package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("programs")
class SamplingStressLongIT extends SamplingCase {
  private static final int CPU_SECONDS = Integer.getInteger("stressSeconds", 8);

  @Test
  void leavesTheStressProgramUnharmed() throws IOException {
    Path stress = stress(List.of());
    sampleWith(CBuild.library("rankgrove"));

    assertUnharmed(stress);
    for (String step : List.of("load_and_unload", "allocate", "throw_and_catch", "sleep_briefly")) {
      assertThat(tree().samplesIn(step)).as(step).isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"address,undefined", "thread"})
  void leavesItUnharmedIfOnlyItHasASanitizer(String sanitizers) throws IOException {
    Path stress = stress(List.of("-fsanitize=" + sanitizers));
    sampleWith(CBuild.library("rankgrove"));

    assertUnharmed(stress);
  }

  @ParameterizedTest
  @ValueSource(strings = {"address,undefined", "thread"})
  void hasNoFindingOfASanitizerInTheLibrary(String sanitizers) throws IOException {
    CBuild.assumeInstalled("cmake", "make");
    String option = "-fsanitize=" + sanitizers;
    Path build = directory.resolve("build");
    Path source = ChildProcess.HOME.resolve("ingest/c");
    run(
        "cmake",
        "-S",
        source,
        "-B",
        build,
        "-DCMAKE_C_FLAGS=-g -O1 " + option,
        "-DCMAKE_BUILD_TYPE=None",
        "-DRANKGROVE_MPI=OFF",
        "-DRANKGROVE_FORTRAN=OFF");
    run("cmake", "--build", build, "--target", "rankgrove", "-j2");
    Path stress = stress(List.of(option));
    sampleWith(build.resolve("librankgrove.so"));

    assertUnharmed(stress);
  }

  @Test
  void leavesAProgramAloneWhoseThreadSanitizerComesFirst() throws IOException {
    Path stress = stress(List.of("-fsanitize=thread", "-static-libtsan"));
    sampleWith(CBuild.library("rankgrove"));
    Run run = run(stress, plugin(), 1);

    assertThat(run.out()).isEqualTo("done\n");
    assertThat(run.err()).contains("link ThreadSanitizer dynamically").hasLineCount(1);
  }

  @Test
  void samplesAtMostSoManyOfThousandsOfThreads() throws IOException {
    sampleWith(CBuild.library("rankgrove"));
    environment.remove("RANKGROVE_INTERVAL");
    run(program("cc", "workloads.c"), "crowd");

    assertThat(spooled().ending()).isEqualTo("complete");
    assertThat(spooled().fragments().stream().mapToInt(f -> f.thread()).distinct().count())
        .isEqualTo(4096);
    assertThat(tree().secondsIn("await_others"))
        .isCloseTo(tree().secondsIn("(other threads)"), withinPercentage(25));
  }

  @Test
  void finishesARankThatTurnsIntoAnotherProgram() throws IOException {
    sampleWith(CBuild.library("rankgrove"));
    run(program("cc", "wrapper.c"), "exec", 3000, "true");

    assertThat(recordedPrograms()).containsExactly("wrapper");
    assertThat(spooled().ending()).isEqualTo("complete");
  }

  private Path stress(List<String> options) throws IOException {
    CBuild.assumeInstalled("c++");
    List<String> all = new ArrayList<>(options);
    all.add("-ldl");
    compile("c++", "stress.cpp", directory.resolve("stress"), all);
    return directory.resolve("stress");
  }

  private static Path plugin() throws IOException {
    return program("cc", "plugin.c", "-shared", "-fPIC");
  }

  private void assertUnharmed(Path stress) throws IOException {
    Run run = run(stress, plugin(), CPU_SECONDS);

    assertThat(run.err()).isEmpty();
    assertThat(run.out()).isEqualTo("done\n");
    assertThat(spooled().ending()).isEqualTo("complete");
    assertThat(tree().runningSamples()).isGreaterThan(10 * CPU_SECONDS);
  }
}
