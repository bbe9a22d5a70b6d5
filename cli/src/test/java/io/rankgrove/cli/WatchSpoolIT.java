package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Metric;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchSpoolIT {
  private final String job = SharedService.newJob("spool");
  @TempDir Path directory;

  @Test
  void sendsWholeFramesOnceAsTheyAppearAndRemovesWhatHasEnded() throws Exception {
    Watching watch = new Watching(directory, null);
    SpoolFile segment = segment(0, 0).add(0);
    byte[] next = segment.frame(1);
    segment.append(Arrays.copyOf(next, 20));
    watch.pass(20);
    assertThat(watch.requests).isEqualTo(1);
    assertThat(segment.path()).exists();

    segment.append(Arrays.copyOfRange(next, 20, next.length)).end();
    watch.pass(1);
    assertThat(watch.fragments).isEqualTo(2);
    assertThat(totals()).isEqualTo(Map.of(0, 2.0));
    assertThat(directory).isEmptyDirectory();
    assertThat(watch.warnings()).isEmpty();
  }

  @Test
  void finishesASegmentWithoutAnEndOnceItHasASuccessorOrIsAnHourOld() throws IOException {
    SpoolFile cutShort = segment(0, 0).add(0);
    cutShort.append(Arrays.copyOf(cutShort.frame(1), 30));
    SpoolFile successor = segment(0, 1).add(0, 1);
    Files.setLastModifiedTime(
        segment(1, 0).add(0).path(), FileTime.from(Instant.now().minus(Duration.ofMinutes(61))));

    assertThat(rankgrove("watch", "--once", directory).succeeded().err())
        .contains("job:" + job, "3 merged, 1 repeated");
    assertThat(directory.toFile().list()).containsExactly(successor.path().toFile().getName());
    assertThat(rankgrove("watch", "--once", directory).succeeded().err()).contains("0 merged");
    assertThat(totals()).isEqualTo(Map.of(0, 2.0, 1, 1.0));
  }

  @Test
  void aDeletionInASpoolIsNotSentAndTheRestIs() throws IOException {
    segment(0, 0)
        .add(0)
        .append(SpoolFormat.frames(List.of(InputRecords.deletion(job))))
        .add(1)
        .end();

    Run watch = rankgrove("watch", "--once", directory);

    assertThat(watch.exitCode()).isEqualTo(2);
    assertThat(watch.err()).contains("a spool cannot delete the job '" + job + "'");
    assertThat(totals()).isEqualTo(Map.of(0, 2.0));
  }

  @Test
  void keepsWhatIsNotAcknowledgedAndWaitsForItsDirectory() throws Exception {
    Watching watch = new Watching(directory.resolve("later"), null);
    watch.pass(3);
    SpoolFile segment =
        SpoolFile.create(Files.createDirectory(directory.resolve("later")), job, 0, 0).add(0).end();
    watch.serverAway = true;
    watch.pass(3);
    watch.serverAway = false;
    watch.answersLost = true;
    watch.pass(1);
    assertThat(segment.path()).exists();

    watch.answersLost = false;
    watch.pass(1);
    assertThat(segment.path()).doesNotExist();
    assertThat(totals()).isEqualTo(Map.of(0, 1.0));
    assertThat(watch.warnings()).hasSize(3).first().asString().contains("later: no such file");
  }

  @Test
  void skipsDamageThatStaysAndKeepsTheSegment() throws Exception {
    Watching watch = new Watching(directory, null);
    SpoolFile segment = segment(0, 0).add(0);
    byte[] wrongChecksum = segment.frame(1);
    wrongChecksum[30] ^= 1;
    byte[] wrongLength = segment.frame(3);
    wrongLength[2] = 1;
    segment.append(wrongChecksum).add(2).append(wrongLength).add(4);
    watch.pass(2);
    assertThat(watch.fragments).isEqualTo(1);
    assertThat(watch.warnings()).isEmpty();

    watch.pass(10);
    assertThat(totals()).isEqualTo(Map.of(0, 3.0));
    segment.end();
    watch.pass(2);
    assertThat(directory.toFile().list()).containsExactly("r0.000000.spool.damaged");
    assertThat(watch.warnings()).singleElement().asString().contains("wrong length or checksum");
  }

  @Test
  void waitsForBytesThatANetworkFileSystemShowsLate() throws Exception {
    Watching watch = new Watching(directory, null);
    Path path = segment(0, 0).add(0, 1).end().path();
    byte[] whole = Files.readAllBytes(path);
    FileTime written = Files.getLastModifiedTime(path);
    byte[] withHole = whole.clone();
    Arrays.fill(withHole, 8, 40, (byte) 0);
    Files.setLastModifiedTime(Files.write(path, withHole), written);
    watch.pass(2);

    Files.setLastModifiedTime(Files.write(path, whole), written);
    watch.pass(6);
    assertThat(totals()).isEqualTo(Map.of(0, 2.0));
    assertThat(directory).isEmptyDirectory();
    assertThat(watch.warnings()).isEmpty();
  }

  @Test
  void reportsWhatCannotBeUsedAndSendsTheRest() throws IOException {
    byte[] redeclared =
        SharedService.encode(
            Fragments.of(Metric.exclusive("time", "msec"), "main=1").job(job).sequence(1).build());
    segment(0, 0).add(0).append(SpoolFormat.frames(List.of(redeclared))).end();
    segment(1, 0).append(SpoolFormat.frames(List.of("no Avro".getBytes(UTF_8)))).add(0).end();
    Files.writeString(directory.resolve("other.000000.spool"), "RGSPOOL2 and more");

    Run run = rankgrove("watch", "--once", directory);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err())
        .contains("rejected a record of rank 0", "single-object", "the segment has format 2")
        .contains("2 merged, 0 repeated, 1 rejected");
    assertThat(directory.toFile().list())
        .containsExactlyInAnyOrder("r1.000000.spool.damaged", "other.000000.spool.damaged");
  }

  @Test
  void keepsASegmentThatAHigherLimitWouldAdmit() throws IOException {
    String label = "x".repeat((int) Limit.LABEL_BYTES.defaultValue() + 1);
    byte[] large =
        SharedService.encode(Fragments.of(Fragments.TIME, label + "=1").job(job).build());
    segment(0, 0).append(SpoolFormat.frames(List.of(large))).end();

    Run run = rankgrove("watch", "--once", directory);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("--limit label-bytes", "kept as r0.000000.spool.damaged");
    assertThat(directory.toFile().list()).containsExactly("r0.000000.spool.damaged");
  }

  @Test
  void sendsSegmentsThatItCannotRemoveOnlyOnce() throws Exception {
    segment(0, 0).add(0).end();
    segment(1, 0).add(0).end();
    assertThat(directory.toFile().setWritable(false)).isTrue();
    try {
      assumeFalse(Files.isWritable(directory), "this user may write anywhere");
      Watching watch = new Watching(directory, null);
      watch.pass(3);

      assertThat(watch.fragments).isEqualTo(2);
      assertThat(watch.warnings()).singleElement().asString().contains("cannot remove");
    } finally {
      directory.toFile().setWritable(true);
    }
  }

  @Test
  void sendsToTheJobThatIsNamedStraightThroughKafka() throws IOException {
    SpoolFile.create(directory, "another", 0, 0).add(0).end();

    rankgrove(
            "watch",
            "--once",
            "--job",
            job,
            "--bootstrap",
            SharedService.get().bootstrap(),
            directory)
        .succeeded();
    assertThat(totals()).isEqualTo(Map.of(0, 1.0));
  }

  @Test
  void readsASegmentThatIsLargerThanARequest() throws Exception {
    byte[] large = InputRecords.revision(job, "x".repeat(1_000_000), 0);
    byte[] frames = SpoolFormat.frames(Collections.nCopies(9, large));
    segment(0, 0).add(0).append(frames).add(1).append(frames).add(2).end();
    Watching watch = new Watching(directory, null);
    watch.pass(1);

    assertThat(watch.requests).isEqualTo(3);
    assertThat(totals()).isEqualTo(Map.of(0, 3.0));
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void servesAll512WritersWithOneRequestAPass() throws Exception {
    Watching watch = new Watching(directory, null);
    List<SpoolFile> writers = new ArrayList<>();
    for (int rank = 0; rank < 512; rank++) {
      writers.add(segment(rank, 0).add(0));
    }
    watch.pass(1);
    for (SpoolFile writer : writers) {
      writer.add(1).end();
    }
    watch.pass(1);

    assertThat(watch.requests).isEqualTo(2);
    assertThat(watch.fragments).isEqualTo(1_024);
    assertThat(totals().values()).hasSize(512).containsOnly(2.0);
    assertThat(directory).isEmptyDirectory();
  }

  @Test
  void refusesWrongUseInOneLine() throws IOException {
    assertThat(rankgrove("watch", "--once", directory.resolve("none")).failedWith(2))
        .contains("none: no such file");
    assertThat(rankgrove("watch", segment(0, 0).path()).failedWith(2)).contains("is a file");
    assertThat(rankgrove("watch", "--from", "nope", directory).failedWith(2)).contains("timemory");
  }

  private SpoolFile segment(int rank, int number) throws IOException {
    return SpoolFile.create(directory, job, rank, number);
  }

  private Map<Integer, Double> totals() throws IOException {
    return Totals.byRank(job, "time");
  }
}
