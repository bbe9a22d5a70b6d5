package io.rankgrove.readers.internal.gprof2dot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class Gprof2dotTest {
  @TempDir Path directory;

  @Test
  void shouldNameNumberedNodesByTheirLabels() throws IOException {
    Path file = Samples.copy("stencil.dot", directory);
    GraphFrame frame = Reading.job(file).frame();

    assertThat(Samples.byName(frame, "time (inc)"))
        .hasSize(11)
        .containsEntry("stencil:17:glätten", 50.81);
    assertThat(Samples.byName(frame, "time")).containsEntry("stencil:17:glätten", 5.85);
    assertThat(Samples.byName(frame, "laps.time")).containsEntry("stencil:8:is_even", 27_000.0);
    assertThat(Samples.calls(frame))
        .contains("stencil:8:is_even>stencil:12:is_odd", "stencil:12:is_odd>stencil:8:is_even");
    assertThat(frame.defaultMetric().info().unit()).isEqualTo("%");
    Variants.checkText(file, directory);
  }

  @Test
  void shouldReadModulesWrappedNamesAndOtherMeasurements() throws IOException {
    GraphFrame frame =
        frame(
            """
            tooltip=" " /* as later releases write */
            "void f<int, \\"x\\">()" [label="app\\nlibf.so\\nvoid\\nf<int,\\"x\\">()\\n(1.5e-05)\\n2.5\\n9.00%\\n(1.00%)\\n7×\\n3×"]
            2 [label="g(int,\\nint)\\n8.00%\\n(8.00%)",
               color=red]; // Graphviz may break lines
            """);
    int f = 1;

    assertThat(Samples.calls(frame)).containsExactly(">g(int, int)", ">void f<int,\"x\">()");
    assertThat(frame.graph().node(f).attributes())
        .contains(entry("module", "libf.so"), entry("process", "app"));
    assertThat(
            Stream.of("self-time", "total-time", "time (inc)", "time", "samples", "laps.time")
                .map(name -> frame.column(name).get(f)))
        .containsExactly(1.5e-5, 2.5, 9.0, 1.0, 7.0, 3.0);
  }

  @Test
  void shouldEnterACycleWithoutCallersAtItsCostliestFunction() throws IOException {
    GraphFrame frame = frame("a [label=\"a\\n40.00%\"]; z [label=\"z\\n100.00%\"]; a -> z -> a");

    assertThat(Samples.calls(frame)).containsExactly(">z", "z>a", "a>z");
  }

  @Test
  void shouldKeepOverloadsApart() throws IOException {
    GraphFrame frame = frame("1 [label=\"f\\n60.00%\"]; 2 [label=\"f\\n40.00%\"]; 1 -> 2");

    assertThat(Reading.column(frame, "time (inc)"))
        .isEqualTo(Map.of("0.0 f", 60.0, "0.0 f/f", 40.0));
  }

  @Test
  void shouldNameTheFaultyLine() throws IOException {
    String start = "digraph {\ngraph [nodesep=0.125];\n";

    Reading.assertRefusal(write(start + "a -> ;\n}"))
        .endsWith("graph.dot: line 3: expected a name, not ';'");
    Reading.assertRefusal(write(start + "a [label=\"a\\n1.0")).contains("line 3", "cut short");
    Reading.assertRefusal(write(start + "a -> b;\n}")).contains("no node's label holds a time");
  }

  @Test
  void shouldReadOrRefuseMutants() throws IOException {
    Mutations.checkText(Samples.copy("stencil.dot", directory), "->", "\"\\n\"", "/*", "}", "\"");
  }

  private GraphFrame frame(String statements) throws IOException {
    return Reading.job(write("digraph {\n" + statements + "\n}\n")).frame();
  }

  private Path write(String text) throws IOException {
    return Files.writeString(directory.resolve("graph.dot"), text);
  }
}
