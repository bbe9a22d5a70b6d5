package io.rankgrove.readers.internal.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.merge.CaptureWindow;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.internal.runs.ProfileRun;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobInSpoolTest {
  private static final long START_NS = 1_700_000_000_000_000_000L;
  private static final long STEP_NS = 10_000_000_000L;

  @TempDir Path spool;

  @Test
  void shouldMergeAllSegmentsWithHistoryAndRangesAndChangeNone() throws IOException {
    Path first = write("a", 0, delta("run", 0, 0, 1).build(), delta("run", 0, 1, 2).build());
    write("a", 1, delta("run", 0, 1, 2).build(), delta("run", 0, 2, 4).last(true).build());
    Path other = write("b", 0, delta("run", 1, 0, 8).last(true).build());
    TimeRanges ranges =
        TimeRanges.builder("run", "b", 0)
            .rank(1)
            .tracks(Track.builder("io").add(5, 9).build())
            .build();
    Files.write(other, SpoolFormat.frames(InputRecords.of(ranges)), StandardOpenOption.APPEND);
    Files.createFile(spool.resolve("b.000001.spool"));
    byte[] before = Files.readAllBytes(first);

    InMemoryJob job = Reading.job(spool);

    assertThat(Reading.column(job.frame(), "time"))
        .isEqualTo(Map.of("0.0 main", 7.0, "1.0 main", 8.0));
    assertThat(job.status().state()).isEqualTo(JobState.COMPLETE);
    assertThat(job.status().warnings()).isEmpty();
    Stretch last = Stretch.last(Duration.ofSeconds(20));
    assertThat(
            Samples.total(
                FrameAssembler.assemble(
                    new JobHistory(job.data(), last), Scope.ALL, Limits.DEFAULT),
                "time"))
        .isEqualTo(6);
    assertThat(
            Reading.column(
                FrameAssembler.assemble(
                    new JobStretch(job.data(), last), Scope.ALL, Limits.DEFAULT),
                "time"))
        .isEqualTo(Map.of("0.0 main", 6.0));
    assertThat(job.data().ranges(Scope.ALL).captures())
        .extracting(CaptureWindow::window)
        .containsExactly(new Window(5, 9));
    assertThat(Reading.column(other, "time")).isEqualTo(Map.of("1.0 main", 8.0));
    assertThat(first).hasBinaryContent(before);
  }

  @Test
  void shouldChooseRunsByTheirStartAndNotByTheirNames() throws IOException {
    write("x", 0, run("solver@z", 0, "1"));
    write("y", 0, run("solver@a", 2, "2"));
    write("z", 0, run("solver@m", 1, "1"));

    assertThat(open("").notes()).containsExactly("chose the latest of 3 runs of solver: solver@a");
    write("w", 0, run("other@q", 3, "1"));
    write("v", 0, run("other", 0, "1"));
    Reading.assertRefusal(spool).contains("5 runs", "other@q");
    assertThat(
            Stream.of(
                "#solver", "#solver@prev", "#solver@z", "#solver#size=1", "#other", "#other@"))
        .map(choice -> open(choice).merge().status().job())
        .containsExactly("solver@a", "solver@m", "solver@z", "solver@m", "other@q", "other");
    assertThat(
            ProfileRun.find(List.of(Path.of(spool + "#solver@*")), ReadOptions.DEFAULT, note -> {}))
        .hasSize(3);
  }

  @Test
  void shouldNameRunsAsAServerDoes() throws IOException {
    write("x", 0, run("sc-1@z", 0, "1"));
    write("y", 0, run("sc-1@a", 1, "2"));
    write("z", 0, run("sc-2@m", 2, "1"));

    assertThat(Stream.of("#sc-*", "#sc-?", "#sc-*@prev", "#z", "#size=1", "#*"))
        .map(
            choice ->
                ProfileRun.find(List.of(Path.of(spool + choice)), ReadOptions.DEFAULT, note -> {})
                    .stream()
                    .map(ProfileRun::name)
                    .collect(Collectors.joining(" ")))
        .containsExactly(
            "sc-1@a sc-2@m",
            "sc-1@a sc-2@m",
            "sc-1@z",
            "sc-1@z",
            "sc-1@z sc-2@m",
            "sc-1@z sc-1@a sc-2@m");
  }

  @Test
  void shouldLeaveAFailedRunOutOfAnExperiment() throws IOException {
    write("x", 0, run("solver@a", 0, "1"));
    write("y", 0, delta("solver@b", 0, 0, 1).metadata(Map.of(Fragment.FAILURE, "exit:1")).build());
    List<String> notes = new ArrayList<>();

    assertThat(new ScalingInputs(List.of(spool), ReadOptions.DEFAULT, notes::add).runs())
        .map(found -> found.run().name())
        .containsExactly("solver@a");
    assertThat(notes).contains("solver@b is left out, since it failed");
  }

  @Test
  void shouldWarnOfWhatIsDamagedOrGoneButNotOfAWriteUnderWay() throws IOException {
    Path file =
        write(
            "a",
            0,
            delta("run", 0, 0, 1).build(),
            delta("run", 0, 1, 2).build(),
            delta("run", 0, 2, 4).build());
    byte[] bytes = Files.readAllBytes(file);

    Files.write(file, Arrays.copyOf(bytes, bytes.length - 5));
    assertThat(Reading.job(spool).status().warnings()).isEmpty();
    assertThat(Reading.column(spool, "time")).containsEntry("0.0 main", 3.0);

    bytes[30] ^= 1;
    Files.write(file, bytes);
    assertThat(Reading.column(spool, "time")).containsEntry("0.0 main", 6.0);
    assertThat(Reading.job(spool).status().warnings())
        .singleElement()
        .asString()
        .contains("a.000000.spool (the frame at byte 8", "lacks the first records of rank 0");
  }

  @Test
  void shouldNotTakeTheFirstSequenceOfAPythonWorkerForALoss() throws IOException {
    write("a", 0, delta("run", 0, 0, 1).sequence(1_700_000_000_000_000L).build());

    assertThat(Reading.job(spool).status().warnings()).isEmpty();
  }

  @Test
  void shouldNotTakeTheSequenceOfAFailureReportForALoss() throws IOException {
    write("a", 0, delta("run", 0, 0, 1).build());
    write(
        "a-end",
        0,
        Fragment.builder("run", "source", 1L << 52)
            .metadata(Map.of(Fragment.FAILURE, "exit:3"))
            .build());

    assertThat(Reading.job(spool).status().warnings())
        .containsExactly("the job failed: rank 0 exited with code 3");
  }

  @Test
  void shouldRefuseOptionsThatItWouldIgnore() throws IOException {
    write("a", 0, delta("run", 0, 0, 1).build());

    assertThatThrownBy(() -> Profiles.open(List.of(spool), ReadOptions.DEFAULT.withRank(2)))
        .hasMessageContaining("its own ranks");
  }

  @Test
  void shouldReadOrRefuseMutants() throws IOException {
    Mutations.checkBinary(
        write("a", 0, delta("run", 0, 0, 1).build(), delta("run", 0, 1, 2).build()));
  }

  private Profiles open(String choice) {
    return Profiles.open(List.of(Path.of(spool + choice)), ReadOptions.DEFAULT);
  }

  private static Fragment run(String job, int step, String size) {
    return delta(job, 0, step, 1).sequence(0).parameters(Map.of("size", size)).build();
  }

  private static Fragment.Builder delta(String job, int rank, int step, int seconds) {
    return Fragments.of(Fragments.TIME, "main=" + seconds)
        .job(job)
        .rank(rank)
        .sequence(step)
        .span(START_NS + step * STEP_NS, START_NS + (step + 1) * STEP_NS);
  }

  private Path write(String stem, int number, Fragment... fragments) throws IOException {
    Path file = spool.resolve(new SpoolFormat.Name(stem, number).fileName());
    Files.write(file, SpoolFormat.magic());
    for (Fragment fragment : fragments) {
      Files.write(file, SpoolFormat.frames(InputRecords.of(fragment)), StandardOpenOption.APPEND);
    }
    return file;
  }
}
