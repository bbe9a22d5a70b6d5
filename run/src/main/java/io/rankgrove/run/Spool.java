package io.rankgrove.run;

import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.RangeSnapshot;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.runs.ProfileRun;
import io.rankgrove.schemas.internal.SavedJobFile;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.views.api.Answer;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The spool directory of one run, once its command has ended. */
final class Spool {
  /** Longer than a recorder's usual interval. */
  private static final Duration QUIET = Duration.ofMillis(1_500);

  private static final int MOST_QUIET_WAITS = 3;

  private final Path directory;

  /** The size of each segment when the spool was last looked at. */
  private final Map<File, Long> settled;

  private Spool(Path directory, Map<File, Long> settled) {
    this.directory = directory;
    this.settled = settled;
  }

  /** Gives ranks that outlive their launcher a few seconds to write their last. */
  static Spool onceSettled(Path directory) throws IOException, InterruptedException {
    Map<File, Long> sizes = segmentsIn(directory);
    for (int waits = 0; waits < MOST_QUIET_WAITS && !areEnded(sizes); waits++) {
      Thread.sleep(QUIET.toMillis());
      Map<File, Long> before = sizes;
      sizes = segmentsIn(directory);
      if (before.entrySet().containsAll(sizes.entrySet())) {
        break;
      }
    }
    return new Spool(directory, sizes);
  }

  boolean isEmpty() {
    int framing = SpoolFormat.magic().length + SpoolFormat.endMarker().length;
    return settled.values().stream().allMatch(size -> size <= framing);
  }

  /** Whether a watch has put segments aside, since they are damaged or past a server's limit. */
  boolean hasSegmentsAside() throws IOException {
    return filesIn(directory).stream().anyMatch(file -> file.getName().endsWith(".damaged"));
  }

  boolean isStillWritten() throws IOException {
    return !settled.entrySet().containsAll(segmentsIn(directory).entrySet());
  }

  /** The file of each job. A job is merged only when it is written, so one is on the heap. */
  List<Answer.Body> savedJobs() {
    return ProfileRun.find(List.of(directory), ReadOptions.DEFAULT, note -> {}).stream()
        .<Answer.Body>map(
            run -> out -> SavedJobFile.write(new Ended(run.profiles().merge().data()), out))
        .toList();
  }

  void remove() throws IOException {
    FileUtils.deleteDirectory(directory.toFile());
  }

  private static Map<File, Long> segmentsIn(Path directory) throws IOException {
    Map<File, Long> sizes = new HashMap<>();
    for (File file : filesIn(directory)) {
      if (SpoolFormat.Name.parse(file.getName()).isPresent()) {
        // A network file system asks for the true size only when a file is opened.
        try (RandomAccessFile segment = new RandomAccessFile(file, "r")) {
          sizes.put(file, segment.length());
        } catch (FileNotFoundException e) {
          // It has been sent and removed.
        }
      }
    }
    return sizes;
  }

  /** The command may have removed the directory. */
  private static List<File> filesIn(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files.map(Path::toFile).toList();
    }
  }

  private static boolean areEnded(Map<File, Long> sizes) {
    byte[] marker = SpoolFormat.endMarker();
    byte[] last = new byte[marker.length];
    for (Map.Entry<File, Long> one : sizes.entrySet()) {
      try (RandomAccessFile segment = new RandomAccessFile(one.getKey(), "r")) {
        segment.seek(one.getValue() - last.length);
        segment.readFully(last);
      } catch (IOException tooShortOrRemoved) {
        return false;
      }
      if (!Arrays.equals(last, marker)) {
        return false;
      }
    }
    return true;
  }

  /** A job whose ranks were killed is not running, however lately they were heard from. */
  private record Ended(JobData job) implements JobData {
    @Override
    public JobSnapshot open(Scope scope) {
      JobSnapshot snapshot = job.open(scope);
      JobStatus was = snapshot.status();
      JobState state = was.state() == JobState.RUNNING ? JobState.STALLED : was.state();
      JobStatus status = was.with(was.job(), state, was.metadata());
      return new JobSnapshot(status, snapshot.live(), snapshot.parts());
    }

    @Override
    public RangeSnapshot ranges(Scope scope) {
      return job.ranges(scope);
    }

    @Override
    public JobSnapshot history(HistoryQuery query) {
      return job.history(query);
    }
  }
}
