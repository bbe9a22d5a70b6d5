package io.rankgrove.readers;

import static io.rankgrove.readers.Reading.assertRefusal;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class UnreadFormatsTest {
  private static final String THICKET =
      """
      {"graph": [{"0": {"data": {"name": "main"}, "children": []}}],
       "dataframe_indices": ["node", "profile"],
       "dataframe": [{"node": 0, "profile": 11, "name": "main", "time": 2.0}],
       "metadata": [{"profile": 11, "cluster": "east"}]}
      """;

  @TempDir Path directory;

  static List<Arguments> files() {
    return List.of(
        arguments("PERFILE2h\0\0\0", "perf's binary", "perf script"),
        arguments("NVIDIA Tegra Profiler Report 2026@4", "Nsight Systems", "nsys export"),
        arguments("\3BOTF2\0\3", "OTF2", "otf-profiler --cube"),
        arguments("# callgrind format\nversion: 1\n", "callgrind", "gprof2dot -f callgrind"),
        arguments("version: 1\nevents: Ir\nfn=a;b\n15 90\n", "callgrind", "gprof2dot"),
        arguments("heap profile: 1: 64 [2: 128] @ heap/1048576\n", "legacy", "pprof -proto"),
        arguments("goroutine profile: total 4\n1 @ 0x43\n", "legacy", "pprof -proto"),
        arguments("\0".repeat(8) + "\3" + "\0".repeat(31), "legacy", "pprof -proto"),
        arguments("gmon\1\0\0\0\0", "gprof", "gprof2dot"),
        arguments("{\"head\": {\"functionName\": \"(root)\"}}", "V8", "--cpu-prof"),
        arguments(new String("main;solve 5\n".getBytes(UTF_16LE), ISO_8859_1), "UTF-16", "iconv"),
        arguments(THICKET, "Thicket's JSON", "that it was made from"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("files")
  void shouldNameTheFormatAndTheWayToOneThatIsRead(String content, String format, String remedy)
      throws IOException {
    Path file = Files.writeString(directory.resolve("stacks"), content, ISO_8859_1);

    assertRefusal(file).startsWith(file.toString()).contains(format, remedy);
    assertRefusal(directory).contains(format, remedy);
  }

  @Test
  void shouldSkipSuchAFileBesideItsConversion() throws IOException {
    Files.writeString(directory.resolve("perf.data"), "PERFILE2");
    Files.writeString(directory.resolve("app.folded"), "main;solve 5\n");

    assertThat(Reading.column(directory, "samples")).containsEntry("0.0 main/solve", 5.0);
  }
}
