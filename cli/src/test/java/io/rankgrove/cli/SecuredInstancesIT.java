package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.cli.internal.Logging;
import io.rankgrove.client.Publisher;
import io.rankgrove.intake.KafkaIntake;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Topics;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import nl.altindag.ssl.SSLFactory;
import nl.altindag.ssl.pem.util.PemUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two instances with a token and HTTPS, the second on the embedded broker of the first. */
class SecuredInstancesIT {
  private static final String TOKEN = "a \"quoted\" \\ token;";
  private static final Path PROFILE =
      ChildProcess.HOME.resolve("examples/timemory/ranks_threads/per_thread/wall.json");

  @TempDir static Path directory;
  private static Certificates certificates;
  private static ServeProcess first;
  private static ServeProcess second;

  @BeforeAll
  static void start() throws Exception {
    Logging.silence();
    certificates = Certificates.make(directory);
    Path tokenFile = Files.writeString(directory.resolve("token"), TOKEN + "\r\n");
    first =
        ServeProcess.start(
            directory.resolve("first"),
            "--token-file",
            tokenFile,
            "--read-token",
            "reader",
            "--send-token",
            "sender",
            "--topic-prefix",
            "team",
            "--tls-cert",
            certificates.certificate(),
            "--tls-key",
            certificates.key(),
            "--kafka-advertise",
            "localhost",
            "--expire-after",
            "15s");
    Path properties =
        Files.writeString(
            directory.resolve("kafka.properties"),
            "\uFEFFbootstrap.servers = " + first.bootstrap() + " \r\n");
    second =
        ServeProcess.start(
            directory.resolve("second"),
            "--token",
            TOKEN,
            "--topic-prefix",
            "team",
            "--bootstrap",
            first.bootstrap(),
            "--kafka-config",
            properties,
            "--tls-keystore",
            certificates.keyStore(),
            "--tls-password",
            Certificates.PASSWORD,
            "--expire-after",
            "15s");
  }

  @AfterAll
  static void stop() {
    try (ServeProcess last = first;
        ServeProcess before = second) {
      assertThat(second.process().terminate().err()).endsWith("Stopped.\n");
    }
  }

  private static Run at(ServeProcess server, Object... arguments) {
    return Run.rankgrove(variables(server), new byte[0], arguments);
  }

  private static Map<String, String> variables(ServeProcess server) {
    return Map.of(
        "RANKGROVE_SERVER",
        server.url(),
        "RANKGROVE_TOKEN",
        TOKEN,
        "RANKGROVE_TLS_CA",
        certificates.certificate().toString());
  }

  private static KafkaSettings kafka() {
    return KafkaSettings.of(first.bootstrap()).withTopics(new Topics("team"));
  }

  @Test
  void eitherInstanceAnswersWhatWasSentByAnyWayUntilTheJobExpires() throws IOException {
    at(second, "ingest", "--job", "draft", PROFILE).succeeded();
    at(second, "jobs", "pin", "draft").succeeded();
    at(first, "jobs", "rename", "draft", "kept").succeeded();
    at(second, "ingest", "--job", "http", PROFILE).succeeded();
    String rows = at(first, "show", "job:http", "--format", "csv").succeeded().out();
    at(
            first,
            "ingest",
            "--job",
            "direct",
            "--kafka-config",
            directory.resolve("kafka.properties"),
            "--topic-prefix",
            "team",
            PROFILE)
        .succeeded();

    assertThat(rows).isEqualTo(Run.rankgrove("show", PROFILE, "--format", "csv").out());
    assertThat(at(second, "show", "job:direct", "--format", "csv").out()).isEqualTo(rows);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> at(second, "tail", "--once").succeeded().out().contains("direct"));
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> !at(first, "jobs").succeeded().out().matches("(?s).*(http|direct).*"));
    assertThat(at(second, "jobs", "--pinned").out()).containsPattern("kept +complete");
    assertThat(at(second, "show", "job:kept", "--format", "csv").out()).isEqualTo(rows);
    assertThat(at(first, "tail", "--once").out()).doesNotContain("http");
    assertThat(logs()).containsPattern("Deleting job 'http' by expiry, after \\d+ s");
  }

  @Test
  void aSendOnlyTokenFeedsAJobThatOnlyOtherTokensReadAndDelete() throws IOException {
    Path spool = Files.createDirectory(directory.resolve("spool"));
    SpoolFile.create(spool, "fed", 9, 0).add(0).end();
    ProcessBuilder program = ChildProcess.commandOfMain(RecorderMain.class);
    program.environment().putAll(variables(first));
    program.environment().putAll(Map.of("RANKGROVE_JOB", "fed-java", "RANKGROVE_TOKEN", "sender"));
    try (ChildProcess running = new ChildProcess(program)) {
      assertThat(running.awaitExit().succeeded().err()).isEmpty();
    }
    at(first, "jobs", "wait", "fed-java", "--token", "reader", "--timeout", "1m").succeeded();

    at(first, "ingest", "--token", "sender", "--job", "fed", PROFILE).succeeded();
    at(first, "watch", "--token", "sender", "--once", spool).succeeded();
    assertThat(at(first, "jobs", "--token", "reader").succeeded().out()).contains("fed ");
    assertThat(
            at(first, "ingest", "--token", "sender", "--job", "fed", "--replace", PROFILE)
                .failedWith(2))
        .contains("can only send");
    assertThat(at(first, "jobs", "--token", "sender").failedWith(2)).contains("can only send");
    assertThat(at(first, "ingest", "--token", "reader", "--job", "fed", PROFILE).failedWith(2))
        .contains("can only read");
    for (String token : List.of("reader", "sender")) {
      assertThat(at(first, "jobs", "delete", "fed", "--token", token).failedWith(2))
          .contains("can only");
      assertThat(at(first, "tail", "--once", "--token", token).failedWith(1))
          .contains("takes only the full token");
    }
    assertThat(spool).isEmptyDirectory();
    assertThat(logs()).doesNotContain("job 'fed' for");

    at(first, "ingest", "--job", "fed", "--replace", PROFILE).succeeded();
    at(first, "jobs", "delete", "fed").succeeded();
    assertThat(logs())
        .contains(
            "Deleting job 'fed' for a holder of the token from 127.0.0.1, by POST /api/v1/fragments",
            "Deleting job 'fed' for a holder of the token from 127.0.0.1, by DELETE /api/v1/jobs/fed",
            "A deletion record erases job 'fed' in partition");
  }

  private static String logs() throws IOException {
    return Files.readString(directory.resolve("first/logs/serve.0.log"))
        + Files.readString(directory.resolve("second/logs/serve.0.log"));
  }

  @Test
  void theRecorderTakesTheVariablesOfTheCommandsAndEitherInstanceHasItsRangesAndHistory()
      throws IOException {
    ProcessBuilder program = ChildProcess.commandOfMain(RecorderMain.class);
    program.environment().putAll(variables(second));
    program.environment().putAll(Map.of("RANKGROVE_JOB", "java", "RANKGROVE_RANGES", "solve"));
    try (ChildProcess running = new ChildProcess(program)) {
      running.awaitExit().succeeded();
    }
    at(first, "jobs", "wait", "java", "--timeout", "1m").succeeded();

    for (String question : List.of("timeline", "show --last 1m")) {
      Object[] words = (question + " job:java --format csv").split(" ");
      assertThat(at(first, words).succeeded().out())
          .contains("solve")
          .isEqualTo(at(second, words).succeeded().out());
    }
  }

  @Test
  void otherUsersCannotReadTheData() throws IOException {
    assertThat(Files.getPosixFilePermissions(directory.resolve("first")))
        .allMatch(permission -> permission.name().startsWith("OWNER"));
  }

  @Test
  void httpNeedsTheTokenAndTheCertificate() throws IOException {
    assertThat(first.url()).startsWith("https://");
    assertThat(first.rankgrove("jobs", "--token", TOKEN).failedWith(1)).contains("--tls-ca");
    assertThat(
            first
                .rankgrove("ingest", "--job", "no", "--tls-ca", certificates.certificate(), PROFILE)
                .failedWith(2))
        .contains("RANKGROVE_TOKEN");
    assertThat(at(first, "jobs", "--token", "guess").failedWith(2)).contains("token is wrong");
    assertThat(at(first, "jobs", "--server", first.url().replace("https://", "")).failedWith(1))
        .contains("write https://");
    Path large = Files.writeString(directory.resolve("large.folded"), "main 1\n".repeat(2 << 20));
    assertThat(at(first, "diff", "job:any", large, "--token", "guess").failedWith(2))
        .contains("token is wrong");
  }

  @Test
  void theEmbeddedBrokerNeedsTheTokenAndHasOnlyThePrefixedTopics() {
    assertThat(first.bootstrap()).startsWith("localhost:");
    assertThat(
            at(first, "tail", "--once", "--bootstrap", first.bootstrap(), "--token", "guess")
                .failedWith(1))
        .contains("refused the login");
    assertThat(at(first, "tail", "--once", "--bootstrap", first.bootstrap()).failedWith(1))
        .contains("no topic rankgrove.");
    try (Publisher anonymous =
        Publisher.connect(kafka().withProperties(Map.of("max.block.ms", "1000")))) {
      assertThat(anonymous.send(Fragment.builder("no", "a", 0).build())).isCompletedExceptionally();
    }
  }

  @Test
  void rejectionsAreListedAndEveryOutcomeIsCounted() throws Exception {
    Fragment good = Fragments.of(Fragments.TIME, "main=1").job("counted").build();
    Fragment redeclared =
        Fragments.of(Metric.exclusive("time", "msec"), "main=1").job("counted").sequence(1).build();
    try (KafkaIntake intake = KafkaIntake.connect(kafka().withToken(TOKEN))) {
      intake.deliver(SharedService.encode(good, good, redeclared), Duration.ofMinutes(1));
    }

    assertThat(at(second, "rejected").succeeded().out())
        .hasLineCount(2)
        .contains("counted", "METRIC_REDECLARED", "msec");
    assertThat(at(second, "rejected", "--job", "other").succeeded().err())
        .contains("No rejected records");
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              String both = metrics(first) + metrics(second);
              assertThat(sum(both, "rejected_total\\{reason=\"METRIC_REDECLARED\"}")).isEqualTo(1);
              assertThat(sum(both, "repeated_total")).isEqualTo(1);
              assertThat(sum(both, "received_total")).isEqualTo(sum(both, "applied_total") + 2);
              assertThat(both).containsPattern("rankgrove_visibility_seconds_count [1-9]");
            });
  }

  private static double sum(String metrics, String series) {
    return Pattern.compile("(?m)^rankgrove_fragments_" + series + " (.*)")
        .matcher(metrics)
        .results()
        .mapToDouble(line -> Double.parseDouble(line.group(1)))
        .sum();
  }

  private static String metrics(ServeProcess server) throws IOException {
    HttpsURLConnection connection =
        (HttpsURLConnection) URI.create(server.url() + "/metrics").toURL().openConnection();
    connection.setSSLSocketFactory(
        SSLFactory.builder()
            .withTrustMaterial(PemUtils.loadTrustMaterial(certificates.certificate()))
            .build()
            .getSslSocketFactory());
    connection.setRequestProperty("Authorization", "Bearer " + TOKEN);
    try (InputStream body = connection.getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
