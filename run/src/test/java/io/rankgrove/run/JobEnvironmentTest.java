package io.rankgrove.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The variables of the command, once a real shell has read the script. */
@DisabledOnOs(OS.WINDOWS)
class JobEnvironmentTest {
  private static final String OUR_LIST = "OMPI_MCA_mca_base_env_list_internal";
  private static final String USERS_LIST = "OMPI_MCA_mca_base_env_list";

  @TempDir Path home;
  private final Told told = new Told();

  @Test
  void theUsersOwnLibrariesModulesAndToolsStay() throws IOException {
    Map<String, String> variables =
        variablesWith(
            "LD_PRELOAD", "libm.so.6",
            "PYTHONPATH", "/my $modules",
            "KOKKOS_TOOLS_LIBS", "/my/tool.so",
            "RANKGROVE_SAMPLE", "10");

    assertThat(variables)
        .containsEntry("LD_PRELOAD", "libm.so.6:/native/librankgrove.so")
        .containsEntry("PYTHONPATH", "/python/rankgrove/_boot:/my $modules")
        .containsEntry("KOKKOS_TOOLS_LIBS", "/my/tool.so")
        .containsEntry("RANKGROVE_SAMPLE", "10")
        .doesNotContainKey("KOKKOS_PROFILE_LIBRARY");
    assertThat(told.lines).singleElement().asString().contains("KOKKOS_TOOLS_LIBS");
  }

  @Test
  void anotherBuildOfOurLibrariesIsReplaced() throws IOException {
    assertThat(
            variablesWith(
                "LD_PRELOAD", "/old/librankgrove_mpi.so libm.so.6",
                "KOKKOS_TOOLS_LIBS", "/old/librankgrove_kokkos.so"))
        .containsEntry("LD_PRELOAD", "libm.so.6:/native/librankgrove.so")
        .containsEntry("KOKKOS_TOOLS_LIBS", "/native/librankgrove_kokkos.so")
        .containsEntry("KOKKOS_PROFILE_LIBRARY", "/native/librankgrove_kokkos.so")
        .containsEntry("RANKGROVE_SAMPLE", "100")
        .containsEntry("RANKGROVE_SPOOL", "/it's `a` \"$spool\"");
  }

  @Test
  void launchersPassOnOurSettingsAndTheSchedulersJobButNoToken() throws IOException {
    Map<String, String> variables =
        variablesWith("PBS_JOBID", "7", "RANKGROVE_TOKEN", "t", "SLURM_EXPORT_ENV", "MINE");

    for (String list : List.of(OUR_LIST, "PMIX_MCA_pmdl_ompi_include_envars", "SLURM_EXPORT_ENV")) {
      assertThat(variables.get(list).replace("RANKGROVE_PASSED_", "").split("[;,]"))
          .contains("LD_PRELOAD", "PYTHONPATH", "RANKGROVE_SPOOL", "RANKGROVE_SAMPLE", "PBS_JOBID")
          .doesNotContain("RANKGROVE_TOKEN", "LSB_JOBID");
    }
    assertThat(variables.get("SLURM_EXPORT_ENV")).startsWith("MINE,");
    assertThat(variables)
        .containsEntry("RANKGROVE_PASSED_ASAN_OPTIONS", "ASAN_OPTIONS=verify_asan_link_order=0")
        .doesNotContainKey(USERS_LIST);
    assertThat(variablesWith("SLURM_EXPORT_ENV", "ALL")).containsEntry("SLURM_EXPORT_ENV", "ALL");
  }

  @Test
  void theUsersListForOpenMpiIsJoinedWhetherItIsInAVariableOrAFile() throws IOException {
    Map<String, String> fromVariable =
        variablesWith(USERS_LIST, "A+B", USERS_LIST + "_delimiter", "+");
    assertThat(fromVariable.get(USERS_LIST)).contains("+LD_PRELOAD+").endsWith("+A+B");
    assertThat(fromVariable).doesNotContainKey(OUR_LIST);

    Files.writeString(
        Files.createDirectory(home.resolve(".openmpi")).resolve("mca-params.conf"),
        "# mca_base_env_list = OLD\nmca_base_env_list = A=1;B \n");
    Map<String, String> fromFile = variablesWith();
    assertThat(fromFile.get(USERS_LIST)).contains(";LD_PRELOAD;").endsWith(";A=1;B");
    assertThat(fromFile).doesNotContainKey(OUR_LIST);
  }

  @Test
  void withoutTheLibraryThatJoinsThemOurListIsSetOnlyWhereNoOtherCanMeetIt() {
    assertThat(
            Stream.of(
                    "/opt/bin/mpirun -x A solver",
                    "mpirun --mca mca_base_env_list A solver",
                    "mpirun --tune site.conf solver",
                    "sh job.sh")
                .filter(
                    launch -> {
                      JobEnvironment changes = new JobEnvironment(Map.of("HOME", home.toString()));
                      boolean isPassedOn = OtherNodes.passOn(changes, List.of(launch.split(" ")));
                      assertThat(changes.changedNames().contains(OUR_LIST)).isEqualTo(isPassedOn);
                      return isPassedOn;
                    }))
        .containsExactly("/opt/bin/mpirun -x A solver");
  }

  @Test
  void metadataIsEncodedAndHasOnlyTheListedVariables() {
    JobEnvironment environment =
        new JobEnvironment(
            Map.of(
                "LSB_JOBID",
                "77",
                "OMP_NUM_THREADS",
                "4,2",
                "HOME",
                "/home/ada",
                "RANKGROVE_METADATA",
                "command=outer,mesh=fine"));

    assertThat(
            LaunchMetadata.encode(
                List.of("./größe", "a b+c", "--token", "x"),
                Instant.parse("2026-03-04T05:06:07.8Z"),
                environment))
        .isEqualTo(
            "command=%27.%2Fgr%C3%B6%C3%9Fe%27%20%27a%20b%2Bc%27%20--token%20***,"
                + "started=2026-03-04T05%3A06%3A07Z,scheduler=lsf,scheduler.job=77,OMP_NUM_THREADS=4%2C2,mesh=fine");
  }

  private Map<String, String> variablesWith(String... namesAndValues) throws IOException {
    Map<String, String> inherited = new HashMap<>(Map.of("HOME", home.toString()));
    for (int at = 0; at < namesAndValues.length; at += 2) {
      inherited.put(namesAndValues[at], namesAndValues[at + 1]);
    }
    JobEnvironment environment = new JobEnvironment(inherited);
    RecorderSettings recorders = new RecorderSettings(environment, told.messages);
    recorders.loadPython(Path.of("/python"));
    recorders.loadNative(Path.of("/native"));
    recorders.recordInto(Path.of("/it's `a` \"$spool\""));
    OtherNodes.passOn(environment, List.of("./solver"));

    ProcessBuilder shell =
        new ProcessBuilder("/bin/sh", "-c", environment.script() + "/usr/bin/env");
    shell.environment().clear();
    shell.environment().putAll(inherited);
    return new String(shell.start().getInputStream().readAllBytes(), UTF_8)
        .lines()
        .map(line -> line.split("=", 2))
        .collect(Collectors.toMap(entry -> entry[0], entry -> entry[1]));
  }
}
