package io.rankgrove.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Has launchers pass the recorders' variables on to other nodes. It works through variables alone,
 * so the launcher may be deep in a script. MPICH's passes everything on by itself.
 */
final class OtherNodes {
  /** The user's settings of the recorders, and what a job's name is made of. No token is. */
  private static final List<String> ALSO_PASSED =
      List.of(
          "RANKGROVE_JOB",
          "RANKGROVE_RUN",
          "RANKGROVE_SAMPLE",
          "RANKGROVE_INTERVAL",
          "RANKGROVE_PARAMS",
          "RANKGROVE_RANGES",
          "RANKGROVE_MPI_RANGES",
          "FLUX_JOB_ID",
          "SLURM_JOB_ID",
          "PBS_JOBID",
          "LSB_JOBID");

  private static final List<String> WITH_EQUALS_SIGNS =
      List.of(
          "RANKGROVE_SPOOL",
          "RANKGROVE_METADATA",
          "RANKGROVE_PARAMS",
          "RANKGROVE_RANGES",
          "ASAN_OPTIONS");

  private static final String OPEN_MPI_LIST = "mca_base_env_list";
  private static final String OPEN_MPI_PREFIX = "OMPI_MCA_";

  private final JobEnvironment environment;
  private final List<String> names;

  private OtherNodes(JobEnvironment environment) {
    this.environment = environment;
    names =
        Stream.concat(
                environment.changedNames().stream(),
                ALSO_PASSED.stream().filter(name -> !environment.inherited(name).isEmpty()))
            .distinct()
            .toList();
  }

  /**
   * Call it when all other variables are set.
   *
   * @return whether Open MPI 4 will pass them on too
   */
  static boolean passOn(JobEnvironment environment, List<String> command) {
    OtherNodes nodes = new OtherNodes(environment);
    boolean isListed = nodes.underOpenMpi4(command);
    nodes.underOpenMpi5();
    nodes.underSlurm();
    return isListed;
  }

  /**
   * Version 4 refuses to start if it has the user's list together with -x, or with the list that
   * stands for the -x lines of a tuning file. So we join the user's list if there is one, and else
   * use the other. Where a script brings a list that is not seen here, the preloaded library joins
   * the two inside mpirun (open_mpi_variables.c). Without that library, ours must not meet any such
   * list.
   */
  private boolean underOpenMpi4(List<String> command) {
    List<String> listed =
        names.stream()
            .filter(name -> !name.equals("JDK_JAVA_OPTIONS"))
            .map(this::nameOrCarrier)
            .toList();
    Optional<String> usersList = openMpiParameter(OPEN_MPI_LIST);
    if (usersList.isPresent()) {
      String delimiter = openMpiParameter(OPEN_MPI_LIST + "_delimiter").orElse(";");
      environment.set(
          OPEN_MPI_PREFIX + OPEN_MPI_LIST,
          String.join(delimiter, listed) + delimiter + usersList.get());
    } else if (names.contains("LD_PRELOAD") || isLaunchWithoutList(command)) {
      environment.set(OPEN_MPI_PREFIX + OPEN_MPI_LIST + "_internal", String.join(";", listed));
    } else {
      return false;
    }
    return true;
  }

  /**
   * Version 4 takes a value with an equals sign for NAME=VALUE, and passes that on instead. So it
   * gets a variable with that text, which open_mpi_variables.c brings up to date.
   */
  private String nameOrCarrier(String name) {
    if (!WITH_EQUALS_SIGNS.contains(name)) {
      return name;
    }
    environment.carry("RANKGROVE_PASSED_" + name, name);
    return "RANKGROVE_PASSED_" + name;
  }

  /** A script, or a file of parameters that the launcher is given, may bring a list. */
  private static boolean isLaunchWithoutList(List<String> command) {
    return command.get(0).matches("(.*/)?(mpirun|mpiexec|orterun|oshrun)(\\.openmpi)?")
        && command.stream()
            .noneMatch(word -> word.matches("(?s)--?(am|tune|app)|.*(env_list|param_file).*"));
  }

  /** PMIx collects the variables that match this list, whose default is the first two. */
  private void underOpenMpi5() {
    String list = "PMIX_MCA_pmdl_ompi_include_envars";
    String defaults = environment.inherited(list).isEmpty() ? "OMPI_*,OPAL_*," : "";
    environment.append(list, defaults + String.join(",", names), ",");
  }

  /** srun passes everything on, unless the batch job was submitted with another --export. */
  private void underSlurm() {
    for (String list : List.of("SLURM_EXPORT_ENV", "SRUN_EXPORT_ENV")) {
      String exported = environment.inherited(list);
      if (exported.matches("(?i)none|nil")) {
        environment.set(list, String.join(",", names));
      } else if (!exported.isEmpty() && !exported.matches("(?is)(.*,)?all(,.*)?")) {
        environment.append(list, String.join(",", names), ",");
      }
    }
  }

  /** From the environment, else from the user's file of parameters, else from the site's. */
  private Optional<String> openMpiParameter(String name) {
    String given = environment.inherited(OPEN_MPI_PREFIX + name);
    if (!given.isEmpty()) {
      return Optional.of(given);
    }
    Pattern line = Pattern.compile("(?m)^[ \\t]*" + name + "[ \\t]*=[ \\t]*\"?([^\"\\n]*[^\"\\s])");
    for (Path file : openMpiParameterFiles()) {
      try {
        Matcher match = line.matcher(Files.readString(file, ISO_8859_1));
        if (match.find()) {
          return Optional.of(match.group(1));
        }
      } catch (IOException e) {
        // Open MPI cannot read it either.
      }
    }
    return Optional.empty();
  }

  private List<Path> openMpiParameterFiles() {
    List<Path> files = new ArrayList<>();
    files.add(Path.of(environment.inherited("HOME"), ".openmpi/mca-params.conf"));
    Programs.find("mpirun", environment.inherited("PATH"))
        .map(launcher -> launcher.resolveSibling("../etc").normalize())
        .map(etc -> etc.equals(Path.of("/usr/etc")) ? Path.of("/etc/openmpi") : etc)
        .ifPresent(etc -> files.add(etc.resolve("openmpi-mca-params.conf")));
    return files;
  }
}
