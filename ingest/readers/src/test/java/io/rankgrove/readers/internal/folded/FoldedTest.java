package io.rankgrove.readers.internal.folded;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FoldedTest {
  @TempDir Path directory;

  @Test
  void shouldAddEqualStacksAndGiveCallersTheirTotals() throws IOException {
    Path file =
        write(
            "run.txt", "main;solve 3\nmain;solve;lösen (a.py:3)\t2.5\nmain; solve  1e1 \nidle -1");

    assertThat(Reading.column(file, "samples"))
        .isEqualTo(
            Map.of(
                "0.0 main",
                0.0,
                "0.0 main/solve",
                13.0,
                "0.0 main/solve/lösen (a.py:3)",
                2.5,
                "0.0 idle",
                -1.0));
    assertThat(Reading.column(file, "samples (inc)")).containsEntry("0.0 main", 15.5);
    assertThat(Reading.job(file).frame().defaultMetric().name()).isEqualTo("samples");
  }

  @Test
  void shouldSkipCommentsAndKeepSamplesWithoutAStack() throws IOException {
    assertThat(Reading.column(write("run.txt", "# took 5\nmain;step 2 7\n 4\n"), "samples"))
        .isEqualTo(Map.of("0.0 main", 0.0, "0.0 main/step 2", 7.0, "0.0 [no stack]", 4.0));
  }

  @ParameterizedTest
  @CsvSource({
    "perf.folded, 19, _PyEval_EvalFrameDefault",
    "py-spy.folded, 17, glätten (stencil.py:20)",
    "async-profiler.folded, 66, Work.spin_[j]"
  })
  void shouldReadWhatTheToolsWrite(String sample, double total, String frame) throws IOException {
    Path file = Samples.copy(sample, directory);
    GraphFrame read = Reading.job(file).frame();

    assertThat(Samples.total(read, "samples")).isEqualTo(total);
    assertThat(Samples.byName(read, "samples")).containsKey(frame);
    Variants.checkText(file, directory);
  }

  @ParameterizedTest
  @CsvSource({"sample1.collapsed, 185", "sample2.collapsed, 188"})
  void shouldMatchThePublishedTotals(String name, double total) {
    GraphFrame frame = Reading.job(Reading.reference("samplers/folded/" + name)).frame();

    assertThat(Samples.total(frame, "samples")).isEqualTo(total);
  }

  @Test
  void shouldTakeRanksFromNamesAndSkipLogsBesideThem() throws IOException {
    write("rank0.txt", "main;solve 3\n");
    write("rank2.txt", "main;solve 5\n");
    write("hosts", "node1 4\nnode2 4\n");
    write("job.log", "starting; ranks 4\nstep done\nstep done\n");

    assertThat(Reading.column(directory, "samples"))
        .containsOnlyKeys("0.0 main", "0.0 main/solve", "2.0 main", "2.0 main/solve")
        .containsEntry("2.0 main/solve", 5.0);
  }

  @Test
  void shouldMergeRanksWhoseProcessesAndThreadsHaveOtherIds() throws IOException {
    String line =
        "process %1$d1:\"python app.py\";process %1$d2:\"python -c from a import b; b(fd=%1$d)\";"
            + "thread (%1$d2): MainThread;solve (app.py) 3\n";
    write("rank0.folded", line.formatted(7));
    write("rank1.folded", line.formatted(8));

    assertThat(Reading.column(directory, "samples"))
        .containsEntry("0.0 process/process/thread: MainThread/solve (app.py)", 3.0)
        .containsEntry("1.0 process/process/thread: MainThread/solve (app.py)", 3.0);
  }

  @Test
  void shouldNotSumFilesWhoseNamesGiveNoRanks() throws IOException {
    Reading.assertRefusal(write("before.txt", "a;b 1\n"), write("after.txt", "a;b 2\n"))
        .contains("before", "after");
  }

  @Test
  void shouldRecogniseAFirstStackThatIsLongerThanTheHead() throws IOException {
    Path file = write("run.txt", "some_function;".repeat(9_000) + "leaf 1\n");

    assertThat(Reading.job(file).frame().graph().size()).isEqualTo(9_001);
  }

  @Test
  void shouldWarnOfTheTwoColumnsOfADifferentialFile() throws IOException {
    assertThat(Reading.job(write("diff.txt", "a;b 1 2\na;c 3 4\n")).frame().run().warnings())
        .singleElement()
        .asString()
        .contains("two numbers");
  }

  @Test
  void shouldNameTheFaultyLine() throws IOException {
    Reading.assertRefusal(write("a.txt", "a;b 1\n\na;c 1,5\n"))
        .contains("a.txt: line 3: 'a;c 1,5' does not end");
    Reading.assertRefusal(write("b.txt", "a;b 1\na;c")).contains("b.txt: line 2", "cut short");
    Reading.assertRefusal(write("c.txt", "a;b 1\n" + "a;".repeat(20_000) + "b 1\n"))
        .contains("c.txt: line 2", "--limit depth");
  }

  @Test
  void shouldReadOrRefuseMutants() throws IOException {
    Mutations.checkText(Samples.copy("py-spy.folded", directory), ";", " ", "1e308", "# ");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }
}
