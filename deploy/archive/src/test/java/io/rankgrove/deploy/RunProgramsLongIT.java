package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Unmodified programs under {@code run}, with the native libraries that it builds. */
@Tag("programs")
class RunProgramsLongIT {
  private static final String SERIAL =
      """
      #include <stdio.h>
      #include <string.h>
      #include <time.h>

      __attribute__((noinline)) void crunch(void) {
        for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 3;) {
          for (volatile int i = 0; i < 1000000; i++) {}
        }
      }

      int main(int count, char **arguments) {
        const char *mode = count > 1 ? arguments[1] : "";
        do {
          crunch();
          puts("crunched");
          fflush(stdout);
        } while (strcmp(mode, "forever") == 0);
        return strcmp(mode, "crash") == 0 ? *(volatile int *)0 : 0;
      }
      """;

  /** It sends no message, since the nodes are only pretended. */
  private static final String PARALLEL =
      """
      #include <mpi.h>
      #include <stdio.h>
      #include <stdlib.h>

      int main(int count, char **arguments) {
        MPI_Init(&count, &arguments);
        printf("node %s has %s\\n", getenv("NODE"), getenv("MINE"));
        MPI_Barrier(MPI_COMM_SELF);
        return MPI_Finalize();
      }
      """;

  /** Stands in for ssh: a node is this machine with next to no environment. */
  private static final String REMOTE_SHELL =
      """
      #!/bin/sh
      while [ "${1#-}" != "$1" ]; do shift; done
      node=$1
      shift
      mkdir -p "$HOME/$node"
      exec env -i PATH="$PATH" HOME="$HOME" TMPDIR="$HOME/$node" NODE="$node" sh -c "$*"
      """;

  /** The MPI on the path, and those whose directories are in RANKGROVE_TEST_MPIS. */
  static Stream<String> mpis() {
    return Stream.concat(
        Stream.of(""),
        Stream.of(System.getenv().getOrDefault("RANKGROVE_TEST_MPIS", "").split(File.pathSeparator))
            .filter(bin -> !bin.isEmpty())
            .map(bin -> bin + "/"));
  }

  @ParameterizedTest
  @MethodSource("mpis")
  void ranksOnOtherNodesAreRecordedHoweverAScriptPassesItsOwnVariables(String bin)
      throws IOException {
    RunUser user = RunUser.withTools(bin + "mpicc", bin + "mpirun");
    user.install("remote", REMOTE_SHELL);
    user.variables.putAll(
        Map.of(
            "OMPI_ALLOW_RUN_AS_ROOT",
            "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
            "1",
            "OMPI_MCA_plm_rsh_agent",
            "remote",
            "PRTE_MCA_plm_ssh_agent",
            "remote",
            "OMPI_MCA_pml",
            "ob1",
            "OMPI_MCA_btl",
            "self,tcp",
            "OMPI_MCA_btl_tcp_if_include",
            "lo",
            "OMPI_MCA_oob_tcp_if_include",
            "lo",
            "HYDRA_LAUNCHER_EXEC",
            user.bin.resolve("remote").toString(),
            "MINE",
            "mine"));
    Files.writeString(user.root.resolve("parallel.c"), PARALLEL);
    user.run(
            "OMPI_CC=cc MPICH_CC=cc "
                + bin
                + "mpicc -o ../parallel ../parallel.c"
                + (bin.isEmpty() ? "" : " -Wl,-rpath," + bin + "../lib"))
        .succeeded();
    boolean isOpenMpi = user.run(bin + "mpirun --version").out().contains("Open MPI");
    String launch = bin + "mpirun -n 2 -host 127.0.0.2,127.0.0.3 ";
    Map<String, String> scripts =
        isOpenMpi
            ? Map.of(
                "option", launch + "-x MINE",
                "list", launch + "--mca mca_base_env_list MINE",
                "variable", "OMPI_MCA_mca_base_env_list=MINE " + launch)
            : Map.of("plain", launch + "-iface lo");

    for (Map.Entry<String, String> script : scripts.entrySet()) {
      user.install("job", "#!/bin/sh\n" + script.getValue() + " ../parallel\n");
      Run run =
          user.run("rankgrove run --no-server --job 'my %s' -- job".formatted(script.getKey()))
              .succeeded();

      assertThat(run.out().lines())
          .containsExactlyInAnyOrder("node 127.0.0.2 has mine", "node 127.0.0.3 has mine");
      assertThat(run.err()).contains("complete, 2 of 2 ranks");
      JsonNode frame = user.frame("my " + script.getKey() + ".rankgrove");
      assertThat(RunUser.ranksOf("MPI_Barrier", frame)).containsExactly(0, 1);
      assertThat(frame.findValue("metadata").fieldNames())
          .toIterable()
          .contains("command", "started", "mpi.version");
    }
    assertThat(user.files()).hasSameSizeAs(scripts.keySet());
  }

  @Test
  void withoutACompilerANestedScriptStillGivesOpenMpiItsOwnList() throws IOException {
    RunUser user = RunUser.withoutCompiler();
    String launcher = RunUser.withTools("ompi_info").run("command -v mpirun").out().strip();
    user.install("outer", "#!/bin/sh\ninner\n");
    user.install(
        "inner",
        """
        #!/bin/sh
        PATH=$PATH:/usr/bin OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \\
          %s -n 1 --mca mca_base_env_list MINE=mine sh -c 'echo $MINE; $SOLVER'
        """
            .formatted(launcher));

    Run run = user.run("rankgrove run --no-server --job nested -- outer").succeeded();

    assertThat(run.out()).isEqualTo("mine\nsolving\n");
    assertThat(RunUser.ranksOf("recorded", user.frame("nested.rankgrove"))).containsExactly(0);
  }

  /** The loader of an old glibc, such as conda-forge's sysroot_linux-64=2.17, is the container. */
  @Test
  void aProgramWithAnOlderGlibcThanThatOfOurBuildIsRecorded() throws IOException {
    String root = System.getenv("RANKGROVE_TEST_SYSROOT");
    assumeTrue(root != null, "RANKGROVE_TEST_SYSROOT does not name the root of an old glibc");
    RunUser user = withSerialProgram();
    user.run(
            ("cc -O1 -o ../old ../serial.c --sysroot=@ -B@/usr/lib64 -L@/lib64 -L@/usr/lib64"
                    + " -Wl,--dynamic-linker=@/lib64/ld-linux-x86-64.so.2,-rpath,@/lib64,--disable-new-dtags")
                .replace("@", root))
        .succeeded();
    assertThat(user.run("LD_TRACE_LOADED_OBJECTS=1 ../old").out())
        .contains(root + "/lib64/libc.so");

    Run run = user.run("rankgrove run --no-server -- ../old").succeeded();

    assertThat(run.out()).isEqualTo("crunched\n");
    assertThat(run.err()).contains("complete").containsPattern("most work is in .* crunch, ");
  }

  @Test
  void aProgramWithMuslRunsUnsampled() throws IOException {
    RunUser user = RunUser.withTools("musl-gcc");
    Files.writeString(user.root.resolve("serial.c"), SERIAL);
    user.run("musl-gcc -O1 -o ../serial ../serial.c").succeeded();

    Run run = user.run("rankgrove run --no-server -- ../serial").succeeded();

    assertThat(run.out()).isEqualTo("crunched\n");
    assertThat(run.err()).contains("native sampling needs glibc");
  }

  @Test
  void aJavaProgramIsSampledAndNamedAfterItsClass() throws IOException {
    RunUser user = RunUser.withTools();
    Files.writeString(
        user.root.resolve("Heat.java"),
        """
        public class Heat {
          static volatile double sum;

          static void sweep() {
            for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end; ) {
              for (int i = 0; i < 100_000; i++) sum += Math.sqrt(i);
            }
          }

          public static void main(String[] arguments) {
            sweep();
          }
        }
        """);

    Run run =
        user.run(
                "rankgrove run --no-server -- sh -c '%sc ../Heat.java && %s -cp .. Heat'"
                    .formatted(RunUser.JAVA, RunUser.JAVA))
            .succeeded();

    assertThat(run.err()).contains("complete").containsPattern("most work is in .*Heat.sweep, ");
    user.assertLeftOnly("Heat.rankgrove");
  }

  @Test
  void runsThatStartTogetherBuildSafelyInACacheThatLdPreloadCannotName() throws IOException {
    RunUser user = withSerialProgram();
    user.variables.put("XDG_CACHE_HOME", user.root.resolve("my cache: $LIB").toString());
    String record = "rankgrove run --no-server -- ../serial";

    Run together = user.run(record + " & " + record + " && wait $!").succeeded();

    assertThat(together.err()).contains("building").doesNotContain("warning", "ld.so");
    assertThat(user.files()).hasSize(2).contains("serial.rankgrove");
    for (String file : user.files()) {
      assertThat(RunUser.ranksOf("crunch", user.frame(file))).containsExactly(0);
    }

    user.directory = Files.createDirectory(user.root.resolve("my runs: 1"));
    Run again = user.run(record).succeeded();
    assertThat(again.err()).doesNotContain("building", "ld.so").contains("only this node's ranks");
    assertThat(RunUser.ranksOf("crunch", user.frame("serial.rankgrove"))).containsExactly(0);
    user.assertLeftOnly("serial.rankgrove");
  }

  @Test
  void aNodeWithoutACompilerUsesWhatAnotherHasBuilt() throws IOException {
    RunUser login = withSerialProgram();
    login.run("rankgrove run --no-server -- true").succeeded();
    RunUser compute = RunUser.withoutCompiler();
    compute.variables.put("XDG_CACHE_HOME", Installation.CACHE.toString());

    Run run =
        compute.run("rankgrove run --no-server -- " + login.root.resolve("serial")).succeeded();

    assertThat(run.err()).doesNotContain("warning").containsPattern("most work is in .* crunch, ");
  }

  @Test
  void aCrashKeepsItsExitCodeAndIsSavedAsFailed() throws IOException {
    RunUser user = withSerialProgram();

    Run run = user.run("ulimit -c 0; rankgrove run -o crash.rankgrove -- ../serial crash");

    assertThat(run.exitCode()).isEqualTo(139);
    assertThat(run.out()).isEqualTo("crunched\n");
    assertThat(run.err())
        .contains("failed", "rank 0 was ended by SIGSEGV", "saved as crash.rankgrove");
    user.assertLeftOnly("crash.rankgrove");
  }

  @Test
  void ctrlCOnATerminalEndsTheCommandAndTheLoopAroundUsAndSavesTheJob() throws IOException {
    RunUser user = withSerialProgram();
    assumeTrue(user.run("script -V").exitCode() == 0, "needs script of util-linux");
    user.install(
        "loop",
        """
        #!/usr/bin/env bash
        for turn in 1 2; do
          rankgrove run --no-server -- sh -c 'test -t 0 -a -t 1 && read -r mode && exec ../serial "$mode"'
        done
        """);

    try (ChildProcess terminal =
        user.start(
            "{ echo forever; until [ -e ../interrupt ]; do sleep 0.1; done; printf '\\003'; until [ -e ../over ]; do sleep 0.1; done; }"
                + " | { script -qec loop /dev/null; touch ../over; }")) {
      terminal.awaitOutput("crunched");
      Files.createFile(user.root.resolve("interrupt"));

      assertThat(terminal.awaitExit().out())
          .contains("rank 0 was ended by SIGINT")
          .containsOnlyOnce("recording into");
    }
    user.assertLeftOnly("serial.rankgrove");
  }

  @Test
  void aSignalDuringTheBuildEndsItAndStartsNothing() throws IOException {
    RunUser user = withSerialProgram();
    user.variables.remove("XDG_CACHE_HOME");

    try (ChildProcess run = user.start("exec rankgrove run -- ../serial")) {
      run.awaitMessage("building");
      RunUser.signal("INT", -run.pid());
      Run ended = run.awaitExit();

      assertThat(ended.exitCode()).isEqualTo(130);
      assertThat(ended.out()).isEmpty();
    }
    user.assertLeftOnly();
  }

  @Test
  void aScriptsProgramsAreSavedApartAndItsShellAndToolsAreNot() throws IOException {
    RunUser user = withSerialProgram();
    assumeTrue(user.run("python3 -V").exitCode() == 0, "needs python3");
    Files.writeString(
        user.root.resolve("train.py"),
        """
        import time
        import helper

        def step():
            while time.process_time() < 1.5:
                pass

        step()
        """);
    Path modules = Files.createDirectory(user.root.resolve("modules"));
    Files.createFile(modules.resolve("helper.py"));
    user.variables.put("PYTHONPATH", modules.toString());

    user.run(
            "rankgrove run --no-server -- sh -c 'mkdir out && ../serial && python3 ../train.py && rmdir out'")
        .succeeded();

    user.assertLeftOnly("serial.rankgrove", "train.rankgrove");
    assertThat(user.frame("train.rankgrove").get("rows").toString()).contains("step");
  }

  @Test
  void aProcessThatOutlivesTheCommandKeepsItsSpool() throws IOException {
    RunUser user = RunUser.withoutCompiler();

    Run run =
        user.run(
                "rankgrove run --no-server --job left -- sh -c 'RANKGROVE_INTERVAL=0.01 $SOLVER ../end >../out 2>&1 &"
                    + " until grep -qs solving ../out; do sleep 0.1; done'; touch ../end")
            .succeeded();

    assertThat(run.err()).contains("still recording", "the spool is kept");
    assertThat(user.files()).hasSize(2).contains("left.rankgrove");
    assertThat(RunUser.ranksOf("recorded", user.frame(user.files().get(0)))).containsExactly(0);
  }

  private static RunUser withSerialProgram() throws IOException {
    RunUser user = RunUser.withTools();
    Files.writeString(user.root.resolve("serial.c"), SERIAL);
    user.run("cc -O1 -o ../serial ../serial.c").succeeded();
    return user;
  }
}
