package io.rankgrove.server.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.rankgrove.merge.internal.publish.TopPaths.TopPath;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.model.internal.alerts.AlertKind;
import io.rankgrove.model.internal.alerts.JobFigures;
import io.rankgrove.server.backend.ServerMetrics;
import io.rankgrove.server.pressure.Admission;
import io.rankgrove.server.pressure.Disk;
import io.rankgrove.testing.Fragments;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The series of jobs, and the rules and the dashboard that are made of them. */
class JobSeriesTest {

  private static final Path MONITORING =
      Path.of(System.getProperty("rankgrove.home"), "deploy/monitoring");

  private static final Pattern SELECTOR = Pattern.compile("(rankgrove_\\w+)(?:\\{([^}]*)\\})?");
  private static final Pattern MATCHER = Pattern.compile("(\\w+)(?:!?=(\"\\w[^\"]*\")|=~)");

  private final ServerMetrics metrics =
      new ServerMetrics(() -> 0, new Admission(new Disk("data", () -> 1, 0), () -> 0, () -> 0));
  private final JobSeries series = new JobSeries(metrics.registry());

  @Test
  void aJobHasItsSeriesUntilItIsNoLongerWatched() {
    series.show(List.of(sample("a\"b", AlertKind.STRAGGLER)));

    assertThat(jobLines())
        .containsExactlyInAnyOrder(
            "alert{kind=\"straggler\",rankgrove_job=\"a\\\"b\"} 1.0",
            "imbalance_ratio{rankgrove_job=\"a\\\"b\"} 1.5",
            "open_call_seconds{rankgrove_job=\"a\\\"b\"} 7.0",
            "path_seconds{path=\"main > so?lve\",path_id=\"00000000000000ff\",rankgrove_job=\"a\\\"b\"} 12.5",
            "ranks{rankgrove_job=\"a\\\"b\"} 4.0",
            "slow_rank{kind=\"straggler\",rankgrove_job=\"a\\\"b\"} 2.0",
            "state{rankgrove_job=\"a\\\"b\",state=\"running\"} 1.0",
            "waiting_ratio{rankgrove_job=\"a\\\"b\"} 0.25");

    series.show(List.of());

    assertThat(jobLines()).isEmpty();
  }

  @Test
  void ofTooManyJobsThoseWithAlertsAreKept() {
    List<JobSeries.Sample> samples = new ArrayList<>();
    IntStream.range(0, 3 * JobSeries.MOST_JOBS).forEach(job -> samples.add(sample("job" + job)));
    samples.add(sample("zzz", AlertKind.HUNG));

    series.show(samples);

    assertThat(jobLines())
        .filteredOn(line -> line.startsWith("state"))
        .hasSize(JobSeries.MOST_JOBS)
        .anyMatch(line -> line.contains("zzz"));
  }

  @Test
  void theRulesAndTheDashboardAskOnlyForSeriesAndLabelsThatExist() throws IOException {
    series.show(List.of(sample("a", AlertKind.values())));
    new Webhook(WebhookAddress.of("http://127.0.0.1/"), metrics.registry());
    List<String> lines = metrics.scrape().lines().toList();
    List<String> queries = new ArrayList<>(dashboardQueries());
    queries.addAll(
        new YAMLMapper()
            .readTree(MONITORING.resolve("rules.yml").toFile())
            .findValuesAsText("expr"));
    queries.add(dashboard().at("/templating/list/1/query").asText());

    assertThat(queries).hasSizeGreaterThan(20).allMatch(query -> SELECTOR.matcher(query).find());
    queries.stream()
        .flatMap(query -> SELECTOR.matcher(query).results())
        .filter(selector -> !selector.group().equals("rankgrove_job"))
        .forEach(
            selector ->
                assertThat(lines)
                    .as(selector.group())
                    .anyMatch(line -> isSeries(line, selector.group(1), "" + selector.group(2))));
  }

  @Test
  void promtoolPassesTheRulesTestsTheDashboardsQueriesAndTheSeries(@TempDir Path directory)
      throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(entry -> Files.isExecutable(Path.of(entry, "promtool"))),
        "promtool, of Debian's package prometheus, is not installed");
    List<Map<String, String>> asRules =
        dashboardQueries().stream()
            .map(
                query -> Map.of("record", "panel", "expr", query.replace("$__rate_interval", "1m")))
            .toList();
    Path queries = directory.resolve("queries.yml");
    new YAMLMapper()
        .writeValue(
            queries.toFile(), Map.of("groups", List.of(Map.of("name", "a", "rules", asRules))));
    series.show(List.of(sample("a\"b\u00e9", AlertKind.values())));
    String ofJobs =
        String.join(
            "\n", metrics.scrape().lines().filter(it -> it.contains("rankgrove_job_")).toList());

    promtool("", "test", "rules", MONITORING.resolve("rules.test.yml").toString());
    promtool("", "check", "rules", "--lint=none", queries.toString());
    promtool(ofJobs + "\n", "check", "metrics");
  }

  private static boolean isSeries(String line, String name, String matchers) {
    return (line.startsWith(name + "{") || line.startsWith(name + " "))
        && MATCHER
            .matcher(matchers)
            .results()
            .allMatch(
                it -> line.contains(it.group(1) + "=" + (it.group(2) == null ? "" : it.group(2))));
  }

  private static void promtool(String input, String... arguments) throws Exception {
    List<String> command = Stream.concat(Stream.of("promtool"), Stream.of(arguments)).toList();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (var in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }

  private static JsonNode dashboard() throws IOException {
    return new ObjectMapper().readTree(MONITORING.resolve("dashboard.json").toFile());
  }

  private static List<String> dashboardQueries() throws IOException {
    return dashboard().findValuesAsText("expr");
  }

  private List<String> jobLines() {
    String prefix = "rankgrove_job_";
    return metrics
        .scrape()
        .lines()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .toList();
  }

  private static JobSeries.Sample sample(String name, AlertKind... kinds) {
    InMemoryJob job = new InMemoryJob(name, Limits.DEFAULT);
    job.add(Fragments.of(Fragments.TIME, "main=1").rankCount(4).build());
    return new JobSeries.Sample(
        new JobFigures(job.status(), 1.5, 0.25, 7),
        Stream.of(kinds)
            .map(kind -> new Alert("id", name, kind, List.of(2), List.of(), 0, 0, null, ""))
            .toList(),
        List.of(new TopPath(255, List.of("main", "so\nlve"), 12.5)));
  }
}
