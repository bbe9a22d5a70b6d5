package io.rankgrove.run;

import io.rankgrove.model.internal.base.OperationFailedException;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** Makes the recorders ready, and the variables that load them. It records what it can. */
record Preparation(RunRequest request, ShellChannel shell, Locations locations, Messages messages) {
  JobEnvironment environmentFor(Path spool) throws IOException, InterruptedException {
    Path sources = Path.of(System.getenv("RANKGROVE_HOME"), "ingest");
    Map<String, String> inherited = shell.userEnvironment();
    JobEnvironment environment = new JobEnvironment(inherited);
    RecorderSettings recorders = new RecorderSettings(environment, messages);
    Path cache = locations.recorders();

    // The installation may be on this node alone, or read-only, which Python's own cache minds.
    SourceTree python = SourceTree.at(sources.resolve("python/src"));
    Path packages = SourceTree.install(cache.resolve("python-" + python.digest()), python::copyTo);
    recorders.loadPython(locations.loadable(packages, spool));
    Optional<Path> libraries = nativeLibraries(sources.resolve("c"), inherited, cache);
    if (libraries.isPresent()) {
      recorders.loadNative(locations.loadable(libraries.get(), spool));
    }
    recorders.loadJava(jars(), request.command(), libraries.isPresent());
    recorders.recordInto(spool);
    if (request.job() != null) {
      environment.set("RANKGROVE_JOB", request.job());
    }
    environment.set(
        "RANKGROVE_METADATA", LaunchMetadata.encode(request.command(), Instant.now(), environment));
    if (!OtherNodes.passOn(environment, request.command())
        && Programs.find("orterun", environment.inherited("PATH")).isPresent()) {
      messages.warn(
          "without the native libraries, ranks that Open MPI 4 starts on other nodes are not recorded here; put mpirun right after 'run --', and any list of variables in OMPI_MCA_mca_base_env_list");
    }
    return environment;
  }

  private Optional<Path> nativeLibraries(Path sources, Map<String, String> inherited, Path cache)
      throws InterruptedException {
    try {
      return Optional.of(
          new NativeLibraries(
                  SourceTree.at(sources), inherited, shell.directory(), shell::hasEnded, messages)
              .in(cache));
    } catch (IOException | OperationFailedException e) {
      messages.warn(
          "the native libraries are missing: %s; Python and Java are recorded, but no native code and no MPI call"
              .formatted(messages.describe(e)));
      return Optional.empty();
    }
  }

  /** The directory of this module's jar, and of all others. */
  private static Path jars() throws IOException {
    try {
      return Path.of(Preparation.class.getProtectionDomain().getCodeSource().getLocation().toURI())
          .resolve("..")
          .normalize();
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
  }
}
