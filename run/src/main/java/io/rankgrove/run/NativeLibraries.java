package io.rankgrove.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.internal.base.OperationFailedException;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Builds the preloaded libraries once for their sources, the system and its C compiler. */
final class NativeLibraries {
  /**
   * The job's flags, such as -march=native, may not suit every node or program that loads these.
   */
  private static final List<String> NOT_FOR_THE_BUILD =
      List.of(
          "CFLAGS",
          "CPPFLAGS",
          "LDFLAGS",
          "MAKEFLAGS",
          "CMAKE_GENERATOR",
          "CMAKE_BUILD_TYPE",
          "CMAKE_TOOLCHAIN_FILE");

  private static final long POLL_MS = 100;

  private final SourceTree sources;
  private final Map<String, String> environment;
  private final Path scratch;
  private final BooleanSupplier cancelled;
  private final Messages messages;

  NativeLibraries(
      SourceTree sources,
      Map<String, String> environment,
      Path scratch,
      BooleanSupplier cancelled,
      Messages messages) {
    this.sources = sources;
    this.environment = environment;
    this.scratch = scratch;
    this.cancelled = cancelled;
    this.messages = messages;
  }

  /**
   * Their directory in the cache.
   *
   * @throws OperationFailedException if they are not there and cannot be built
   */
  Path in(Path cache) throws IOException, InterruptedException {
    String prefix = "native-" + SourceTree.shortDigest(sources.digest() + system()) + "-";
    // A site's cc may be a wrapper that links MPI and more into everything.
    Optional<Path> compiler = firstOnPath("gcc", "cc", "clang");
    if (compiler.isEmpty()) {
      return builtElsewhere(cache, prefix, "no C compiler (gcc, cc or clang)");
    }
    Path real = compiler.get().toRealPath();
    Path target =
        cache.resolve(
            prefix
                + SourceTree.shortDigest(
                    real + " " + Files.size(real) + " " + Files.getLastModifiedTime(real)));
    if (Files.isDirectory(target)) {
      return target;
    }
    Optional<Path> cmake = firstOnPath("cmake", "cmake3");
    if (cmake.isEmpty()) {
      return builtElsewhere(cache, prefix, "no CMake");
    }
    messages.say("building the native libraries, which is needed once...");
    Path built = build(cmake.get(), compiler.get(), cache.resolve("failed-build.log"));
    SourceTree.install(target, draft -> copyLibraries(built, draft));
    FileUtils.deleteQuietly(built.toFile());
    return target;
  }

  /** Compute nodes often lack the tools of the login node, whose cache they share. */
  private static Path builtElsewhere(Path cache, String prefix, String lack) throws IOException {
    try (DirectoryStream<Path> builds = Files.newDirectoryStream(cache, prefix + "*")) {
      for (Path build : builds) {
        return build;
      }
    }
    throw new OperationFailedException("there is " + lack + " on the path");
  }

  /** It builds a copy, since make cannot cope with a colon in the sources' path. */
  private Path build(Path cmake, Path compiler, Path failureLog)
      throws IOException, InterruptedException {
    Path copy = scratch.resolve("c");
    Path build = scratch.resolve("build");
    sources.copyTo(copy);
    List<String> make =
        new ArrayList<>(
            List.of(
                cmake.toString(),
                "--build",
                build.toString(),
                "--parallel",
                "8",
                "--target",
                "rankgrove_kokkos"));
    if (System.getProperty("os.arch").contains("64")) {
      make.add("rankgrove_mpi");
    }
    List<String> configure =
        List.of(
            cmake.toString(),
            "-S" + copy,
            "-B" + build,
            "-DCMAKE_C_COMPILER=" + compiler,
            "-DRANKGROVE_FORTRAN=OFF",
            "-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON");
    File log = scratch.resolve("build.log").toFile();
    if (!succeeds(configure, log) || !succeeds(make, log)) {
      Files.writeString(failureLog, new String(Files.readAllBytes(log.toPath()), UTF_8));
      throw new OperationFailedException("their build failed, as " + failureLog + " shows");
    }
    FileUtils.deleteQuietly(copy.toFile());
    return build;
  }

  /** Links stay links, so that the loader knows a library by either name. */
  private static void copyLibraries(Path build, Path target) throws IOException {
    try (DirectoryStream<Path> libraries = Files.newDirectoryStream(build, "librankgrove*.so*")) {
      for (Path library : libraries) {
        Files.copy(library, target.resolve(library.getFileName()), LinkOption.NOFOLLOW_LINKS);
      }
    }
  }

  private boolean succeeds(List<String> command, File log)
      throws IOException, InterruptedException {
    ProcessBuilder step =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log));
    step.environment().keySet().removeAll(NOT_FOR_THE_BUILD);
    step.environment().put("TMPDIR", scratch.toString());
    Process process = step.start();
    while (!process.waitFor(POLL_MS, TimeUnit.MILLISECONDS)) {
      // The compilers ignore Ctrl-C as this process does.
      if (cancelled.getAsBoolean()) {
        Stream.concat(Stream.of(process.toHandle()), process.descendants())
            .toList()
            .forEach(ProcessHandle::destroyForcibly);
        throw new InterruptedException();
      }
    }
    return process.exitValue() == 0;
  }

  private Optional<Path> firstOnPath(String... names) {
    return Stream.of(names)
        .flatMap(name -> Programs.find(name, environment.getOrDefault("PATH", "")).stream())
        .findFirst();
  }

  /** Systems that share a home directory may differ in their processor and their C library. */
  private static String system() throws IOException {
    Path release = Path.of("/etc/os-release");
    return System.getProperty("os.arch")
        + (Files.isReadable(release) ? new String(Files.readAllBytes(release), UTF_8) : "");
  }
}
