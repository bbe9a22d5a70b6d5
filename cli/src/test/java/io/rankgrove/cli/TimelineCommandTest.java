package io.rankgrove.cli;

import static io.rankgrove.cli.Run.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimelineCommandTest {
  @TempDir Path directory;

  /**
   * 400 us of a rank: a step on the host throughout, a matrix product in the first half, and a
   * reduction on another stream for 200 us from the time given.
   */
  static String trace(int rank, int reduceAtUs) {
    String event =
        "{'ph':'X','pid':%d,'tid':%d,'cat':'%s','name':'%s','ts':%d,'dur':%d,'args':{'device':0,'stream':%2$d}}";
    return "{'distributedInfo':{'rank':%d},'traceEvents':[%s,%s,%s]}"
        .formatted(
            rank,
            "{'ph':'X','pid':9,'tid':9,'cat':'cpu_op','name':'step','ts':1000,'dur':400}",
            event.formatted(0, 7, "kernel", "sgemm", 1_000, 200),
            event.formatted(0, 8, "kernel", "ncclAllReduce", 1_000 + reduceAtUs, 200))
        .replace('\'', '"');
  }

  @BeforeEach
  void writeTraces() throws IOException {
    Files.writeString(directory.resolve("a.json"), trace(0, 125));
    Files.writeString(directory.resolve("b.json"), trace(1, 600));
  }

  private Run timeline(String options) {
    return rankgrove(
        Stream.concat(Stream.of("timeline", directory), Stream.of(options.split(" "))).toArray());
  }

  @Test
  void theHeatMapReadsWithoutColourAndLeavesUnobservedTimeBlank() {
    assertThat(timeline("--bins 8 --category nccl --overlap nccl,compute").succeeded().out())
        .isEqualTo(
            """
            coverage of 2 ranks over 800 us, in 8 bins of 100 us

            nccl
              0 │·▆█▂    │ 200 us
              1 │······██│ 200 us
            nccl&compute
              0 │·▆··    │ 75 us
              1 │········│ 0
                0   800 us
            · none   ▁ ▂ ▃ ▄ ▅ ▆ ▇ █ eighths, rounded up   blank: not observed

            rank  observed         busy         idle      compute   comm hidden   comm exposed
               0    400 us  200 us  50%  200 us  50%  200 us  50%    75 us  38%    125 us  63%
               1    800 us  200 us  25%  600 us  75%  200 us  25%        0   0%    200 us 100%
            mean    600 us  200 us  33%  400 us  67%  200 us  33%  37.5 us  19%  162.5 us  81%
            """);
  }

  @Test
  void aStretchByTheClockNarrowsTheAxis() throws IOException {
    String event =
        "[{'ph':'X','pid':1,'tid':1,'name':'step','ts':1772371800000000,'dur':60000000}]";
    Files.delete(directory.resolve("b.json"));
    Files.writeString(directory.resolve("a.json"), event.replace('\'', '"'));

    assertThat(
            timeline("--since 2026-03-01T13:30:10Z --until start+25s --format json")
                .succeeded()
                .out())
        .containsPattern("\"startNs\": ?10000000000,\\s*\"endNs\": ?25000000000");
    assertThat(timeline("--since 2026-03-01T13:32:00Z").failedWith(2))
        .contains("no time ranges in that stretch; they run from 2026-03-01T13:30:00Z");
  }

  @Test
  void onlyATerminalGetsColour() {
    assertThat(Run.onTerminal("timeline", directory).succeeded().out()).contains("\u001b[38;5;");
    assertThat(Run.onTerminal("timeline", directory, "--color=never").out())
        .doesNotContain("\u001b");
    assertThat(Run.onTerminal("timeline", directory, "--format=csv").out())
        .doesNotContain("\u001b");
  }

  @Test
  void jsonHasEveryCategoryUnroundedAndNullOutsideAWindow() {
    assertThat(timeline("--bins 3 --overlap nccl,compute --format json").succeeded().out())
        .contains(
            "\"binWidthNs\":266667",
            "\"categories\":[\"cpu_op\",\"kernel\",\"compute\",\"nccl\",\"nccl&compute\"]",
            "{\"rank\":0,\"category\":\"nccl&compute\",\"coveredNs\":75000,\"percent\":["
                + 7_500_000.0 / 266_667
                + ",0.0,null]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "--rank 0 --category kernel --load --bins 4;0,kernel,0,0,200000,137.5|0,kernel,1,200000,400000,62.5|0,kernel,2,400000,600000,|0,kernel,3,600000,800000,",
        "--category nccl --rows 1 --bins 2;0,1,nccl,0,0,400000,25|0,1,nccl,1,400000,800000,50",
        "--rank 1 --category nccl --last 300us --bins 1;1,nccl,0,500000,800000,66.66666666666667",
        "--rank 1 --category nccl --start .5ms --bin-width 250us;1,nccl,0,500000,750000,60|1,nccl,1,750000,1000000,100",
        "--ranges --category kernel --start 150us --end 0.0007;0,kernel,150000,325000|1,kernel,150000,200000|1,kernel,600000,700000",
        "--ranges --category nccl --trim;0,nccl,0,200000|1,nccl,475000,675000",
        "--ranges --category nccl --trim --align;0,nccl,0,200000|1,nccl,0,200000",
        "--ranges --category kernel --stream 8$ --rank 0-0;0,kernel,125000,325000",
        "--ranges --category busy --thread 0 --rank 1;1,busy,0,400000",
        "--ranges --rank 1 --category x --define x=^s --define x=Reduce;1,x,0,400000|1,x,600000,800000",
        "--ranges --rank 1 --category x --define x:kernel=^s;1,x,0,200000",
        "--ranges --rank 1 --category x --define x:compute=.;1,x,0,200000",
        "--ranges --rank 1 --category nccl --define nccl:nccl=e;1,nccl,600000,800000",
        "--ranges --rank 1 --category compute --define nccl=gemm;1,compute,600000,800000",
        "--summary --rank 0;0,0,400000,400000,200000,200000,200000,200000,75000,125000"
      })
  void optionsChooseWhatIsCounted(String options, String rows) {
    assertThat(timeline(options + " --format csv").succeeded().out().lines().skip(1))
        .containsExactly(rows.split("\\|"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "--overlap nccl;--overlap needs two categories",
        "--overlap Kernel,mpi;no category 'Kernel'. There are: cpu_op, kernel, compute",
        "--define gemm;--define needs NAME=REGEX",
        "--define gemm=*gemm*;--define needs a regular expression",
        "--define gemm=((a?){200}){200};--define needs a regular expression with fewer parts",
        "--bins 0;--bins needs a whole number from 1 up",
        "--bins 100001;at most 100000",
        "--bin-width 1ns;800000 bins, past the limit of 100000",
        "--bin-width 0;--bin-width needs",
        "--bins 5 --bin-width 1us;either --bins or --bin-width",
        "--bins 100000 --limit frame-values=300000;narrow it with --category",
        "--start 1s;the ranges span 800 us",
        "--last soon;--last needs a time",
        "--rank 7;none of those with time ranges: ranks 0-1",
        "--rank 3-1;--rank needs numbers",
        "--load --ranges;only one of"
      })
  void aWrongQuestionIsRefusedWithItsCause(String options, String message) {
    Run run = timeline(options);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @Test
  void whatTheReaderHadToGuessIsPassedOn() throws IOException {
    String begun = "{\"ph\":\"B\",\"pid\":9,\"tid\":9,\"name\":\"open\",\"ts\":1000},";
    Files.writeString(directory.resolve("a.json"), trace(0, 0).replace("[", "[" + begun));

    assertThat(timeline("--summary").succeeded().out()).contains("warning: in the trace of rank 0");
  }

  @Test
  void idleTimeThatIsNotTheProgramsIsPointedOut() throws IOException {
    String profiler =
        "{\"ph\":\"X\",\"cat\":\"Trace\",\"name\":\"PyTorch Profiler (0)\",\"ts\":0,\"dur\":1600},";
    Files.writeString(directory.resolve("a.json"), trace(0, 0).replace("[", "[" + profiler));

    assertThat(timeline("--summary").succeeded().out()).contains("warning: 50% of", "--trim");
    assertThat(timeline("--summary --trim").succeeded().out()).doesNotContain("warning");
    assertThat(timeline("--summary --stream 9").succeeded().out())
        .contains("warning: no range is on the chosen threads and streams");
  }

  /** Each event is a thread, a category, a name, a start and a length. All span 100 us. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1 mpi MPI_Send 0 10|1 mpi MPI_Recv 70 30;10-70",
        "1 app main 0 100|1 app MPI_Recv 20 50;0-20 70-100",
        "1 app solve 0 100|2 app MPI_Recv 0 100;0-100",
        "1 app solve 0 30|1 app barrier 60 40;0-30",
        "1 user_annotation ProfilerStep#3 0 100|1 cpu_op aten::mm 10 20;10-30",
        "1 user_annotation train 0 100|1 cpu_op aten::mm 30 20|2 user_annotation gloo:all_reduce 40 50;0-50 90-100",
        "1 user_annotation enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__ 0 80|1 cpu_op aten::mm 80 20;80-100"
      })
  void computingIsBusyAndWaitingIsNot(String events, String busy) throws IOException {
    String event = "{'ph':'X','pid':1,'tid':%s,'cat':'%s','name':'%s','ts':%s,'dur':%s}";
    Files.delete(directory.resolve("b.json"));
    Files.writeString(
        directory.resolve("a.json"),
        Stream.of(events.split("\\|"))
            .map(one -> event.formatted((Object[]) one.split(" ")).replace('\'', '"'))
            .toList()
            .toString());

    assertThat(timeline("--ranges --category busy --format csv").succeeded().out().lines().skip(1))
        .map(row -> row.replaceAll("^0,busy,(\\d+?)(?:000)?,(\\d+)000$", "$1-$2"))
        .containsExactly(busy.split(" "));
  }

  @Test
  void aTemplateOfNcclIsNoCompute() throws IOException {
    Files.writeString(directory.resolve("a.json"), trace(0, 125).replace("nccl", "void nccl"));

    assertThat(timeline("--ranges --rank 0 --category nccl,compute").out().lines().skip(1))
        .containsExactly("0,nccl,125000,325000", "0,compute,0,200000");
  }

  @Test
  void aProfileWithoutRangesSaysWhereTheyComeFrom() {
    Path profile = ChildProcess.HOME.resolve("examples/timemory/components/wall.json");

    assertThat(rankgrove("timeline", profile).failedWith(2)).contains("no time ranges", "Chrome");
  }
}
