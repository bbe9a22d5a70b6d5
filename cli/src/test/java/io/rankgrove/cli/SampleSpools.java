package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.client.FragmentSink;
import io.rankgrove.client.Recorder;
import io.rankgrove.client.Region;
import io.rankgrove.client.internal.launch.JobIdentity;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.SpoolFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Has each recorder write a spool of one rank, whose main calls solve three times for 20 ms. */
final class SampleSpools {
  private static final String JOB = "recorded@r1";

  private static final String C_PROGRAM =
      """
      #include <rankgrove.h>
      #include <unistd.h>
      int main(void) {
        rankgrove_push("main");
        for (int step = 0; step < 3; step++) {
          rankgrove_push("solve");
          usleep(20000);
          rankgrove_pop();
          rankgrove_flush();
        }
        rankgrove_pop();
        return 3;
      }
      """;

  private static final String PYTHON_PROGRAM =
      """
      import rankgrove, time
      with rankgrove.region("main"):
          for step in range(3):
              with rankgrove.region("solve"):
                  time.sleep(0.02)
      raise ValueError
      """;

  private SampleSpools() {}

  /** Returns the folder of the spools. */
  static Path write(Path spools, Path scratch) throws IOException, InterruptedException {
    Files.createDirectory(spools);
    recordC(spools.resolve("c"), scratch);
    Path script = Files.writeString(scratch.resolve("recorded.py"), PYTHON_PROGRAM);
    assertThat(Python.run(variables(spools.resolve("python"), 1), script).err())
        .contains("ValueError");
    recordJava(spools.resolve("java"));
    try (Stream<Path> files = Files.walk(spools)) {
      for (Path segment : files.filter(Files::isRegularFile).toList()) {
        replaceHost(segment);
      }
    }
    return spools;
  }

  private static void recordC(Path spool, Path scratch) throws IOException {
    Path sources = ChildProcess.HOME.resolve("ingest/c");
    Path build = scratch.resolve("c");
    Path program = scratch.resolve("recorded");
    Path source = Files.writeString(scratch.resolve("recorded.c"), C_PROGRAM);
    run("cmake", "-S", sources, "-B", build, "-DCMAKE_BUILD_TYPE=None", "-DRANKGROVE_FORTRAN=OFF");
    run("cmake", "--build", build, "--target", "rankgrove", "-j2");
    Path library = build.resolve("librankgrove.so");
    run(
        "cc",
        source,
        "-I",
        sources.resolve("include"),
        library,
        "-Wl,-rpath," + build,
        "-o",
        program);
    ProcessBuilder command = new ProcessBuilder(program.toString());
    command.environment().clear();
    command.environment().putAll(variables(spool, 0));
    assertThat(new ChildProcess(command).awaitExit().exitCode()).isEqualTo(3);
  }

  private static void recordJava(Path spool) throws InterruptedException {
    Recorder.Builder settings =
        Recorder.builder().job(JOB).rank(2).rankCount(3).parameter("n", 8).ranges("solve");
    try (FragmentSink sink = FragmentSink.spool(spool);
        Recorder recorder = settings.start(sink);
        Region main = recorder.region("main")) {
      for (int step = 0; step < 3; step++) {
        try (Region solve = recorder.region("solve")) {
          Thread.sleep(20);
        }
      }
    }
  }

  private static Map<String, String> variables(Path spool, int rank) {
    return Map.of(
        "RANKGROVE_SPOOL",
        spool.toString(),
        "RANKGROVE_JOB",
        JOB,
        "RANKGROVE_PARAMS",
        "n=8",
        "RANKGROVE_RANGES",
        "solve",
        "RANK",
        Integer.toString(rank),
        "WORLD_SIZE",
        "3");
  }

  private static void run(Object... words) throws IOException {
    new ChildProcess(new ProcessBuilder(Run.texts(words))).awaitExit().succeeded();
  }

  /** No recorder can be told its host. Every other byte of a record stays as it was written. */
  private static void replaceHost(Path segment) throws IOException {
    byte[] bytes = Files.readAllBytes(segment);
    int at = SpoolFormat.magic().length;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(bytes, 0, at);
    while (SpoolFormat.inspect(bytes, at) == SpoolFormat.Found.FRAME) {
      byte[] record = SpoolFormat.record(bytes, at);
      String replaced =
          new String(record, ISO_8859_1)
              .replaceFirst(Pattern.quote(inAvro(JobIdentity.host())), inAvro("node0"));
      out.writeBytes(SpoolFormat.frames(List.of(replaced.getBytes(ISO_8859_1))));
      at += SpoolFormat.FRAME_HEADER_BYTES + record.length;
    }
    out.write(bytes, at, bytes.length - at);
    Files.write(segment, out.toByteArray());
  }

  private static String inAvro(String text) {
    return new String(new AvroWriter().writeString(text).toBytes(), ISO_8859_1);
  }
}
