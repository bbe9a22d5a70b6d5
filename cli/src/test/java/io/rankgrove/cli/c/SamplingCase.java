package io.rankgrove.cli.c;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.SpooledJob;
import io.rankgrove.model.Fragment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Builds the programs in ingest/c/sampling/test, which know nothing of the library. */
abstract class SamplingCase extends CJobCase {
  static final Path SOURCES = ChildProcess.HOME.resolve("ingest/c/sampling/test");
  @TempDir static Path programs;

  /** Compiles a source once for the class, with optimisation and without frame pointers. */
  static Path program(String compiler, String source, String... options) throws IOException {
    CBuild.assumeInstalled(compiler);
    Path program = programs.resolve(source.substring(0, source.indexOf('.')));
    if (!Files.exists(program)) {
      compile(compiler, source, program, List.of(options));
    }
    return program;
  }

  static void compile(String compiler, String source, Path result, List<String> options)
      throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(compiler, SOURCES.resolve(source).toString(), "-o", result.toString());
    command.command().addAll(List.of("-O2", "-Wall", "-Wextra", "-Werror", "-pthread"));
    command.command().addAll(options);
    new ChildProcess(command.directory(result.getParent().toFile())).awaitExit().succeeded();
  }

  /** Samples what is started from now on at the highest rate, and names jobs after programs. */
  void sampleWith(Path library) {
    environment.remove("RANKGROVE_JOB");
    environment.put("LD_PRELOAD", library.toString());
    environment.put("RANKGROVE_SAMPLE", "1000");
  }

  SpooledJob spooled() throws IOException {
    return SpooledJob.read(spoolDirectory());
  }

  SampledTree tree() throws IOException {
    return SampledTree.of(spooled().merged().frame());
  }

  /** The job's name, without its run, for each process that has recorded. */
  List<String> recordedPrograms() throws IOException {
    if (!Files.exists(spoolDirectory())) {
      return List.of();
    }
    return spooled().fragments().stream()
        .map(SamplingCase::jobAndSource)
        .distinct()
        .map(text -> text.substring(0, text.indexOf('@')))
        .toList();
  }

  private static String jobAndSource(Fragment fragment) {
    return fragment.job() + " " + fragment.source();
  }
}
