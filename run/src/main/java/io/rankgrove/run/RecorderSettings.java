package io.rankgrove.run;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The variables that load a recorder into every process of the job, beside the user's own tools.
 */
record RecorderSettings(JobEnvironment environment, Messages messages) {
  private static final String SAMPLES_PER_SECOND = "100";

  /** Kokkos 3 reads only the second. */
  private static final List<String> KOKKOS = List.of("KOKKOS_TOOLS_LIBS", "KOKKOS_PROFILE_LIBRARY");

  private static final Pattern WITHOUT_AGENTS =
      Pattern.compile(
          "(^|\\s)@|ArchiveClassesAtExit|AutoCreateSharedArchive|RecordDynamicDumpInfo|-Xshare:dump|-XX:AOT|java\\.system\\.class\\.loader|java\\.security\\.manager|-XX:VMOptionsFile|-XX:Flags");

  void recordInto(Path spool) {
    environment.set("RANKGROVE_SPOOL", spool.toString());
    if (environment.inherited("RANKGROVE_SAMPLE").isEmpty()) {
      environment.set("RANKGROVE_SAMPLE", SAMPLES_PER_SECOND);
    }
  }

  void loadPython(Path packages) {
    environment.prepend("PYTHONPATH", packages.resolve("rankgrove/_boot").toString(), ":");
  }

  /** Ours comes last, so that the user's allocator or MPI tool works as before. */
  void loadNative(Path libraries) {
    Path mpi = libraries.resolve("librankgrove_mpi.so");
    String preloaded = environment.inherited("LD_PRELOAD");
    // Another build would be loaded in place of this one, as both have the same names.
    if (isOurs(preloaded)) {
      environment.set(
          "LD_PRELOAD",
          Arrays.stream(preloaded.split("[ :]+", -1))
              .filter(library -> !isOurs(library))
              .collect(Collectors.joining(":")));
    }
    environment.append(
        "LD_PRELOAD",
        (Files.exists(mpi) ? mpi : libraries.resolve("librankgrove.so")).toString(),
        ":");
    // AddressSanitizer would end its program for not being the first library.
    environment.prepend("ASAN_OPTIONS", "verify_asan_link_order=0", ":");

    Optional<String> taken =
        KOKKOS.stream()
            .filter(
                name ->
                    !environment.inherited(name).isEmpty() && !isOurs(environment.inherited(name)))
            .findFirst();
    if (taken.isPresent()) {
      messages.warn(taken.get() + " names a tool of yours, so Kokkos's kernels are only sampled");
    } else {
      KOKKOS.forEach(
          name -> environment.set(name, libraries.resolve("librankgrove_kokkos.so").toString()));
    }
  }

  /**
   * The native library adds the agent to any JVM that can load it. Without that library it is added
   * only if the command names such a JVM, since any other would refuse to start.
   */
  void loadJava(Path jars, List<String> command, boolean hasNativeLibrary) throws IOException {
    try (DirectoryStream<Path> agents = Files.newDirectoryStream(jars, "rankgrove-agent-*.jar")) {
      for (Path agent : agents) {
        environment.set("RANKGROVE_JAVA_AGENT", agent.toString());
        if (!hasNativeLibrary
            && allowsAgents(command)
            && command.stream().anyMatch(this::isJavaWithAgents)) {
          environment.append("JDK_JAVA_OPTIONS", "\"-javaagent:" + agent + "\"", " ");
        }
      }
    }
  }

  /** By the rules of java_launcher.c, but for argument files, which are not read here. */
  private boolean allowsAgents(List<String> command) {
    return Stream.concat(
            command.stream(),
            Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                .map(environment::inherited))
        .noneMatch(options -> WITHOUT_AGENTS.matcher(options).find());
  }

  private boolean isJavaWithAgents(String word) {
    if (!word.equals("java") && !word.endsWith("/java")) {
      return false;
    }
    try {
      Path java = Programs.find(word, environment.inherited("PATH")).orElseThrow(IOException::new);
      Path runtime = java.toRealPath().resolveSibling("..");
      try (Stream<String> release = Files.lines(runtime.resolve("release"))) {
        return Files.exists(runtime.resolve("lib/libinstrument.so"))
            && release.anyMatch(line -> line.matches("JAVA_VERSION=\"(1[7-9]|[2-9]\\d).*"));
      }
    } catch (IOException unknownRuntime) {
      return false;
    }
  }

  private static boolean isOurs(String libraries) {
    return libraries.matches("(?s).*librankgrove(_mpi|_kokkos)?\\.so.*");
  }
}
