package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.Reply;
import io.rankgrove.testing.IndependentMerge;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** {@code serve} in a process of its own, on free ports and ready. Closing it kills it. */
public record ServeProcess(ChildProcess process, String url, String bootstrap)
    implements AutoCloseable {
  static final String REPLAYED = "rankgrove_replayed_fragments_total";

  private static final ObjectMapper JSON = new ObjectMapper();

  /** Starts it with the embedded broker, unless the options have {@code --bootstrap}. */
  public static ServeProcess start(Path data, Object... options) throws IOException {
    List<Object> arguments = new ArrayList<>(List.of("serve", "--data", data, "--port", 0));
    arguments.addAll(List.of(options));
    if (!arguments.contains("--bootstrap") && !arguments.contains("--kafka-port")) {
      arguments.addAll(List.of("--kafka-port", 0));
    }
    return whenReady(ChildProcess.rankgrove(arguments.toArray()));
  }

  /** Waits for a {@code serve} that has been started, and kills it if it does not get ready. */
  static ServeProcess whenReady(ChildProcess process) {
    try {
      MatchResult ready = process.awaitOutput("HTTP +(\\S+)\\s+Kafka +(\\S+)\\s");
      return new ServeProcess(process, ready.group(1), ready.group(2));
    } catch (RuntimeException | AssertionError e) {
      process.close();
      throw e;
    }
  }

  /** Runs a command in the test's process, with RANKGROVE_SERVER set to this server. */
  public Run rankgrove(Object... arguments) {
    return Run.rankgrove(Map.of("RANKGROVE_SERVER", url), new byte[0], arguments);
  }

  /** A job's frame, with every rank and thread. */
  List<IndependentMerge.Row> rows(String job) throws IOException {
    return rowsOf(rankgrove("show", "job:" + job, "--format", "json").succeeded().out());
  }

  /** The sum of a metric's series in the text that /metrics gives. */
  static double metricIn(String metrics, String name) {
    return Pattern.compile("(?m)^" + name + "(?:\\{.*\\})? (.*)")
        .matcher(metrics)
        .results()
        .map(line -> Double.parseDouble(line.group(1)))
        .reduce(Double::sum)
        .orElseThrow(() -> new AssertionError("no " + name + " in: " + metrics));
  }

  double metric(String name) throws IOException, InterruptedException {
    try (Reply reply = new ApiClient(url).get("/metrics")) {
      return metricIn(new String(reply.body().readAllBytes(), UTF_8), name);
    }
  }

  static List<IndependentMerge.Row> rowsOf(String json) throws IOException {
    return JSON.readerForListOf(IndependentMerge.Row.class).at("/rows").readValue(json);
  }

  @Override
  public void close() {
    process.close();
  }
}
