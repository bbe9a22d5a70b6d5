package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.internal.Logging;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.RecordType;
import io.rankgrove.server.MergePolicy;
import io.rankgrove.server.Service;
import io.rankgrove.testing.Format2Jobs;
import io.rankgrove.testing.FormatSamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writes the samples of today's format. Only the profile {@code samples} runs it. */
class FormatSamplesWriter {
  /**
   * The broker makes its indexes again, which are large while it runs. RocksDB's files name the
   * host, and are rebuilt from the changelogs.
   */
  private static final Pattern NOT_ARCHIVED =
      Pattern.compile("lock|logs/.*|.*\\.(time)?index|state/[^/]+/rankgrove/\\d.*");

  private final Map<String, NavigableMap<Long, FormatSamples.Entry>> topics =
      new ConcurrentHashMap<>();

  @TempDir Path scratch;
  @TempDir Path data;
  @TempDir Path draft;

  private interface Sending {
    void to(SampleJobs jobs, TopicFollower follower) throws Exception;
  }

  @Test
  void write() throws Exception {
    Path folder = new FormatSamples(StoredFormat.VERSION).folder();
    assertThat(!Files.exists(folder) || Integer.getInteger("unreleased", 0) == StoredFormat.VERSION)
        .withFailMessage(
            "%s exists, and the samples of a released format never change. Raise"
                + " StoredFormat.VERSION and DataDirectory.FORMAT, or give -Dunreleased=%s if no"
                + " release has this format yet",
            folder, StoredFormat.VERSION)
        .isTrue();
    Logging.silence();

    FutureTask<Path> spools =
        new FutureTask<>(() -> SampleSpools.write(draft.resolve("spools"), scratch));
    new Thread(spools).start();
    copySchemas();
    // A clean stop makes checkpoints. The paths topic would be large with the wide job.
    serve(true, this::sendSmallJobs);
    serve(false, this::sendWideJob);
    serve(false, this::sendWhatStaysPending);
    writeTopics();
    spools.get();
    assertThat(data.resolve("format")).hasContent(Integer.toString(StoredFormat.VERSION));

    if (Files.exists(folder)) {
      PathUtils.deleteDirectory(folder);
    }
    PathUtils.copyDirectory(draft, Files.createDirectories(folder));
  }

  private void sendSmallJobs(SampleJobs jobs, TopicFollower follower) throws Exception {
    jobs.restarted(true);
    jobs.startSolver();
    jobs.graph();
    jobs.files();
    jobs.upload();
    jobs.pushes();
    jobs.many();
    jobs.deleted();
    awaitAlert("restarted", "null");
    jobs.restarted(false);
    awaitAlert("restarted", "\\d+");
    follower.awaitQuiet();
  }

  private void sendWideJob(SampleJobs jobs, TopicFollower follower) throws InterruptedException {
    jobs.wide();
    assertThat(jobs.service().merger().awaitCaughtUp(Duration.ofMinutes(1))).isTrue();
  }

  /** The data directory is archived while the server runs, as a crash would leave it. */
  private void sendWhatStaysPending(SampleJobs jobs, TopicFollower follower) throws Exception {
    jobs.endSolver();
    Path saved = Files.createDirectory(draft.resolve("saved"));
    for (String job : List.of("baseline", "graph", "pushed")) {
      jobs.rankgrove("jobs", "export", job, "-o", saved.resolve(job + ".rankgrove"));
    }
    jobs.rankgrove("ingest", "--job", "restored", saved.resolve("baseline.rankgrove"));
    awaitAlert(Format2Jobs.SOLVER, "null");
    follower.awaitQuiet();
    follower.close();
    archiveData();
  }

  private void serve(boolean publishesPaths, Sending sending) throws Exception {
    Duration never = Duration.ofDays(1);
    MergePolicy policy = new MergePolicy(1, 0, 32, never, null, true, publishesPaths, never);
    try (Service service = Service.startOnFreePorts(data, policy);
        TopicFollower follower = new TopicFollower(KafkaSettings.of(service.bootstrap()), topics)) {
      sending.to(new SampleJobs(service), follower);
    }
  }

  private void awaitAlert(String job, String untilMs) {
    String wanted = ".*\"job\":\"%s\".*\"untilMs\":%s,.*".formatted(job, untilMs);
    Cluster.await("an alert " + wanted)
        .until(
            () ->
                topics.getOrDefault("rankgrove.alerts", new TreeMap<>()).values().stream()
                    .anyMatch(record -> new String(record.value(), ISO_8859_1).matches(wanted)));
  }

  private void copySchemas() throws IOException {
    Path copies = Files.createDirectory(draft.resolve("schemas"));
    Path own = ChildProcess.HOME.resolve("schemas/src/main/resources/io/rankgrove/schemas");
    for (RecordType type : RecordType.values()) {
      PathUtils.copyFileToDirectory(own.resolve(type.schema().getName() + ".avsc"), copies);
    }
  }

  private void writeTopics() throws IOException {
    Path folder = Files.createDirectory(draft.resolve("topics"));
    for (var topic : topics.entrySet()) {
      FormatSamples.writeTopic(
          folder.resolve(topic.getKey() + FormatSamples.TOPIC_SUFFIX), topic.getValue().values());
    }
    // The merger names its folder after it.
    Files.writeString(folder.resolve("fragments-id"), data.resolve("state").toFile().list()[0]);
  }

  private void archiveData() throws IOException {
    try (Stream<Path> files = Files.walk(data);
        ZipOutputStream zip =
            new ZipOutputStream(Files.newOutputStream(draft.resolve("data-directory.zip")))) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        String name = data.relativize(file).toString();
        if (!NOT_ARCHIVED.matcher(name).matches()) {
          byte[] content = Files.readAllBytes(file);
          assertThat(new String(content, ISO_8859_1).contains(data.getParent() + "/"))
              .as("%s has a path of this machine", name)
              .isFalse();
          zip.putNextEntry(new ZipEntry("data/" + name));
          zip.write(content);
        }
      }
    }
  }
}
