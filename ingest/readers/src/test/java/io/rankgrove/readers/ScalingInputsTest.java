package io.rankgrove.readers;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.readers.internal.runs.RunName;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalingInputsTest {
  private static final String PROFILE =
      "[{\"frame\":{\"name\":\"main\"},\"metrics\":{\"time\":1}}]";

  @TempDir Path directory;
  private final List<String> notes = new ArrayList<>();

  private void write(String... names) throws IOException {
    for (String name : names) {
      Path file = directory.resolve(name);
      Files.createDirectories(file.getParent());
      Files.writeString(file, name.endsWith(".log") ? "all done" : PROFILE);
    }
  }

  private List<String> runs(ReadOptions options, String... sources) {
    List<Path> paths = Stream.of(sources).map(directory::resolve).toList();
    return new ScalingInputs(paths, options, notes::add)
        .runs().stream()
            .map(run -> directory.relativize(Path.of(run.name())) + " " + run.parameters())
            .toList();
  }

  private List<String> runs(String... sources) {
    return runs(ReadOptions.DEFAULT, sources);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          app.p8.n20.r1        | {p=8, n=20}
          app.p8.n2,5.r3       | {p=8, n=2.5}
          app.n2.5.p8.json.gz  | {n=2.5, p=8}
          app.p4.ranks2.r1     | {p=4, ranks=2}
          app.ranks4.r1        | {ranks=4}
          mm.x1000y1z1.r1      | {x=1000, y=1, z=1}
          p4.r1                | {p=4}
          app.p4_n1            | {p=4, n=1}
          app.p1e3             | {p=1e3}
          app.block_size=64.h5 | {block_size=64}
          bt-mz.C.p4.run2      | {p=4}
          app.p4.r1.rank3.prof | {p=4}
          lulesh2              | {}
          wall.tree.json       | {}
          """)
  void shouldReadParametersFromAName(String name, String parameters) {
    assertThat(RunName.of(Path.of(name)).parameters()).hasToString(parameters);
  }

  @Test
  void shouldFindRunsAsDirectoriesOrAsFiles() throws IOException {
    write("all/app.p2.r1/out.json", "all/app.p4.r1.json", "all/app.p4.r1.log", "all/notes/x.json");

    assertThat(runs("all")).containsExactly("all/app.p2.r1 {p=2}", "all/app.p4.r1.json {p=4}");
    assertThat(notes).singleElement().asString().endsWith("app.p4.r1.log, notes");
  }

  @Test
  void shouldCountARunOnceHoweverItIsNamed() throws IOException {
    write("all/app.p2.r1/out.json", "all/app.p4.r1/a.json", "all/app.p4.r1/b.json");

    assertThat(runs("all/app.p2.r1/out.json", "all/app.p4.r1", "all"))
        .containsExactly(
            "all/app.p2.r1 {p=2}", "all/app.p4.r1/a.json {p=4}", "all/app.p4.r1/b.json {p=4}");
  }

  @Test
  void shouldTakeRunsWhoseNamesSayNothing() throws IOException {
    write("nested/small/out.json", "nested/large/out.json", "flat/a.json", "flat/b.json");

    assertThat(runs("nested", "flat"))
        .containsExactly("nested/large {}", "nested/small {}", "flat/a.json {}", "flat/b.json {}");
  }

  @Test
  void shouldChooseRunsByTheirParameters() throws IOException {
    write("all/app.p2.n1/out.json", "all/app.p4.n1/out.json", "all/app.p4.n2/out.json");

    assertThat(runs(ReadOptions.DEFAULT.withRuns(List.of("n=1")), "all"))
        .containsExactly("all/app.p2.n1 {p=2, n=1}", "all/app.p4.n1 {p=4, n=1}");
  }

  @Test
  void shouldSayWhenNamesStartDifferently() throws IOException {
    write("all/p2.n1/out.json", "all/p4.n2/out.json");

    assertThat(runs("all")).hasSize(2);
    assertThat(notes).singleElement().asString().contains("start differently (p2, p4)");
  }
}
