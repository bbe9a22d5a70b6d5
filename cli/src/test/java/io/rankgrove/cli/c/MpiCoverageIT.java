package io.rankgrove.cli.c;

import static java.util.Map.entry;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares the table of wrapped functions with the headers of real MPIs. */
class MpiCoverageIT extends MpiCase {
  private static final String COUNT = "(int|MPI_Count)";

  /** How a parameter of each role is declared, without const, and with a star for an array. */
  private static final Map<String, String> DECLARATIONS =
      Map.ofEntries(
          entry("OTHER", "(?!double|float).*"),
          entry("SEND_BUFFER", "void\\* (send|origin_|i)?(buf|addr)"),
          entry("RECEIVE_BUFFER", "void\\* (recv|origin_|result_)?(buf|buffer|addr)"),
          entry("SEND_COUNT", COUNT + " (send|origin_)?count"),
          entry("SEND_COUNTS", COUNT + "\\* sendcounts"),
          entry("RECEIVE_COUNT", COUNT + " (recv|origin_|result_)?count"),
          entry("RECEIVE_COUNTS", COUNT + "\\* recvcounts"),
          entry("SEND_TYPE", "MPI_Datatype (send|(origin_)?data)?type"),
          entry("SEND_TYPES", "MPI_Datatype\\* sendtypes"),
          entry("RECEIVE_TYPE", "MPI_Datatype (recv|(origin_|result_)?data)?type"),
          entry("RECEIVE_TYPES", "MPI_Datatype\\* recvtypes"),
          entry("PARTITION_COUNT", "int partitions"),
          entry("OPERATION", "MPI_Op \\w+"),
          entry("DESTINATION", "int (dest|(target_)?rank)"),
          entry("SOURCE", "int (source|dest)"), // MPI_Precv_init's is misnamed in MPI 4.0.
          entry("SEND_TAG", "int (send)?tag"),
          entry("RECEIVE_TAG", "int (recv)?tag"),
          entry("ROOT", "int root"),
          entry("COMM", "MPI_Comm (?!peer|bridge)\\w+"),
          entry("NEW_COMM", "MPI_Comm\\* \\w+"),
          entry("FREED_COMM", "MPI_Comm\\* comm"),
          entry("WINDOW", "MPI_Win win"),
          entry("NEW_WINDOW", "MPI_Win\\* win"),
          entry("FREED_WINDOW", "MPI_Win\\* win"),
          entry("OPEN_FILE", "MPI_File \\w+"),
          entry("NEW_FILE", "MPI_File\\* fh"),
          entry("FREED_FILE", "MPI_File\\* fh"),
          entry("NEW_SESSION", "MPI_Session\\* session"),
          entry("FREED_SESSION", "MPI_Session\\* session"),
          entry("NEW_REQUEST", "MPI_Request\\* request"),
          entry("NEW_PERSISTENT_REQUEST", "MPI_Request\\* request"),
          entry("FREED_REQUEST", "MPI_Request\\* request"),
          entry("REQUEST_COUNT", "int (in)?count"),
          entry("REQUESTS", "MPI_Request\\* \\w+"),
          entry("DONE_FLAG", "int\\* flag"),
          entry("DONE_COUNT", "int\\* outcount"),
          entry("DONE_INDEX", "int\\* inde?x"),
          entry("DONE_INDICES", "int\\* array_of_indices"),
          entry("STATUS", "MPI_Status\\* status"),
          entry("STATUSES", "MPI_Status\\* array_of_statuses"),
          entry("HANDLER", "MPIX?_\\w+_errhandler_(function|fn)\\w*\\* \\w+"),
          entry("EXIT_CODE", "int errorcode"));

  private record Wrapper(boolean hasLargeCounts, List<String> roles) {}

  @WithEachMpi
  void wrapsEveryFunctionThatCanWaitWithItsOwnParameters(MpiInstallation mpi) throws IOException {
    Map<String, Wrapper> wrappers = wrappers();
    Set<String> local = localFunctions();
    Map<String, List<String>> declared = declaredFunctions(mpi);

    assertThat(declared).containsKeys("MPI_Send", "MPI_File_open", "MPI_Comm_rank");
    assertThat(wrappers.keySet()).doesNotContainAnyElementsOf(local);
    assertThat(declared.keySet())
        .filteredOn(name -> name.startsWith("MPI_") && !wrappers.containsKey(name))
        .map(name -> name.replaceFirst("_c$", ""))
        .as("functions without a wrapper")
        .isSubsetOf(local);
    assertThat(declared.entrySet())
        .filteredOn(function -> wrappers.containsKey(function.getKey()))
        .filteredOn(function -> !fits(wrappers.get(function.getKey()), function.getValue()))
        .as("functions whose wrappers misread them")
        .isEmpty();
  }

  @Test
  void hasBothKindsOfMpiToCompareWith() {
    assumeTrue(
        System.getenv(MpiInstallation.VARIABLE) != null,
        "only the MPI on the PATH is tested; name others, such as MPICH, in "
            + MpiInstallation.VARIABLE);
    assertThat(MpiInstallation.all().map(MpiInstallation::isOpenMpi)).contains(true, false);
  }

  private static boolean fits(Wrapper wrapper, List<String> parameters) {
    boolean fits = parameters.size() == wrapper.roles().size();
    for (int i = 0; fits && i < parameters.size(); i++) {
      String role = wrapper.roles().get(i);
      String parameter = parameters.get(i);
      fits =
          parameter.matches(DECLARATIONS.getOrDefault(role, "no such role"))
              && (!role.matches("(SEND|RECEIVE)_COUNTS?")
                  || parameter.startsWith("MPI_Count") == wrapper.hasLargeCounts());
    }
    return fits;
  }

  private Map<String, Wrapper> wrappers() throws IOException {
    String table =
        run("cc", "-E", "-P", "-DFUNCTION(...)=<__VA_ARGS__>", SOURCES.resolve("../functions.h"))
            .out();
    Map<String, Wrapper> wrappers = new TreeMap<>();
    Pattern.compile("<(\\w+),(\\w+),\\w+,([^>]*)>")
        .matcher(table.replaceAll("\\s", ""))
        .results()
        .forEach(
            row ->
                wrappers.put(
                    row.group(1),
                    new Wrapper(row.group(2).equals("true"), List.of(row.group(3).split(",")))));
    return wrappers;
  }

  private static Set<String> localFunctions() throws IOException {
    return Files.readAllLines(SOURCES.resolve("local_functions.txt")).stream()
        .filter(line -> !line.startsWith("#"))
        .flatMap(line -> Stream.of(line.split(" ")))
        .collect(toSet());
  }

  private Map<String, List<String>> declaredFunctions(MpiInstallation mpi) throws IOException {
    String header =
        preprocess(mpi, "#include <mpi.h>\n#ifdef OPEN_MPI\n#include <mpi-ext.h>\n#endif\n");
    Map<String, List<String>> functions = new TreeMap<>();
    Pattern.compile("\\b(MPIX?_[A-Z][a-z_0-9]*) ?\\(([^*][^)]*)\\)")
        .matcher(header.replaceAll("\\s+", " ").replaceAll("typedef [^;]*;", ""))
        .results()
        .forEach(
            found ->
                functions.put(
                    found.group(1),
                    Stream.of(found.group(2).split(",")).map(MpiCoverageIT::normalize).toList()));
    return functions;
  }

  /** Turns {@code const int counts[]} and {@code int *counts} into {@code int* counts}. */
  private static String normalize(String parameter) {
    return parameter
        .replace("const ", "")
        .replaceFirst("(\\w+) ?\\[\\]", "*$1")
        .replaceAll(" *\\* *", "* ")
        .strip();
  }
}
