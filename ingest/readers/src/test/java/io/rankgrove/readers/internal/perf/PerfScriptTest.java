package io.rankgrove.readers.internal.perf;

import static io.rankgrove.readers.Reading.assertRefusal;
import static io.rankgrove.readers.Reading.column;
import static io.rankgrove.readers.Reading.job;
import static io.rankgrove.readers.Reading.warning;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PerfScriptTest {
  private static final String SCRIPT =
      """
      # ========
      # captured on    : Mon Mar  2 10:00:00 2026
      #
      my app 2 101/101     9.900000: PERF_RECORD_COMM exec: my app 2:101/101
      my app 2 101/99  [003]   10.000001:       1000 cycles:Pu:\s
      \t  401120 std::sort<a (*)(b)>(int)+0x10 (/opt/my (old) app (deleted))
        algo.h:12
      \t    7f3c [unknown] (/usr/lib/libc.so.6)

      my app 2 101/101 [000]   10.000002:        500 cycles:Pu:\s
      \t  401120 solve+0x10 (inlined)
      \t  401020 main+0x20 (/opt/app)

      my app 2 101/101 [000]   10.000003:        250 cycles:Pu:\s
      \t7f000010 LApp;::run (/tmp/perf-101.map)
      \t  401020 main+0x24 (/opt/app)

      my app 2 101/101 [000]   10.000004:          7 page-faults:\s
      \tffffffff81000010 [unknown] ([unknown])
      \t  401020 main+0x20 (/opt/app)

      my app 2 101/101 [000]   10.000005: sched:sched_switch: prev_comm=my app 2 prev_pid=101
      \t  401020 main+0x20 (/opt/app)

      """;

  @TempDir Path directory;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  @Test
  void shouldGiveEachThreadATreeAndEachEventItsOwnMetrics() throws IOException {
    Path file = write("app.perf", SCRIPT);
    GraphFrame frame = job(file).frame();

    assertThat(column(frame, "cycles:u"))
        .containsOnly(
            entry("0.0 main", 0.0),
            entry("0.0 main/solve", 500.0),
            entry("0.0 main/LApp;::run", 250.0),
            entry("0.0 main/[unknown]", 0.0),
            entry("0.1 [libc.so.6]", 0.0),
            entry("0.1 [libc.so.6]/std::sort<a (*)(b)>(int)", 1000.0));
    assertThat(column(frame, "cycles:u samples (inc)")).containsEntry("0.0 main", 2.0);
    assertThat(column(frame, "page-faults (inc)")).containsEntry("0.0 main", 7.0);
    assertThat(column(frame, "sched:sched_switch samples")).containsEntry("0.0 main", 1.0);
    assertThat(frame.defaultMetric().name()).isEqualTo("cycles:u");
    assertThat(frame.run().metadata()).containsEntry("thread.0", "my app 2");
    assertThat(warning(file)).isEmpty();
  }

  @Test
  void shouldMergeRanksWhoseIdsDiffer() throws IOException {
    write("rank0.perf", SCRIPT);
    write("rank1.perf", SCRIPT.replace("101", "202"));

    assertThat(job(directory).frame().graph().size()).isEqualTo(6);
    assertThat(column(directory, "cycles:u")).containsKeys("0.0 main/solve", "1.0 main/solve");
  }

  @Test
  void shouldReadSamplesWithoutCallChains() throws IOException {
    String line =
        "             app 101  10.000001:    250000 cpu-clock:pppH:      401120 solve+0x10 (/opt/app)\n";
    GraphFrame frame = job(write("flat.txt", line.repeat(3))).frame();

    assertThat(column(frame, "cpu-clock")).isEqualTo(Map.of("0.0 solve", 750_000.0));
    assertThat(frame.defaultMetric().info().unit()).isEqualTo("ns");
  }

  @Test
  void shouldCountWhatItLeavesOutAndRefuseACutFile() throws IOException {
    String noise =
        "Processed 9 events and lost 1 chunks!\napp 101 11.0: PERF_RECORD_LOST lost 12\n";

    assertThat(warning(write("app.perf", SCRIPT + noise)))
        .contains("no sample are left out: 1 (first 'Processed 9", "perf lost are missing: 12");
    assertRefusal(write("app.perf", SCRIPT.substring(0, SCRIPT.indexOf("main+0x24") + 3)))
        .contains("app.perf: line 16", "cut short");
  }

  @Test
  void shouldReadOrRefuseEveryForm() throws IOException {
    Mutations.checkText(write("app.perf", SCRIPT), "PERF_RECORD_LOST", "(", ")", "\t");
    Variants.checkText(write("app.perf", SCRIPT), directory);
  }
}
