package io.rankgrove.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.views.Views;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommandLineWording;
import io.rankgrove.views.source.LocalSources;
import io.rankgrove.views.text.TextTable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A few lines on a saved job: what {@code ranks} says above its table, and the costliest path. */
final class Verdict {
  private static final View RANKS =
      Views.ALL.stream().filter(view -> view.route().equals("ranks")).findFirst().orElseThrow();

  private Verdict() {}

  static List<String> of(Path savedJob, Messages messages) {
    try {
      String job = savedJob.toAbsolutePath().toString();
      List<String> lines =
          new ArrayList<>(
              ask(job, Map.of("format", "table"))
                  .lines()
                  .takeWhile(line -> !line.isEmpty())
                  .toList());
      costliestWork(job).ifPresent(lines::add);
      return lines;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      return List.of("no verdict: " + messages.describe(e));
    }
  }

  private static Optional<String> costliestWork(String job) throws IOException {
    JsonNode report =
        new ObjectMapper().readTree(ask(job, Map.of("format", "json", "sort", "sum")));
    return report
        .path("rows")
        .valueStream()
        .filter(row -> !row.path("waiting").asBoolean() && !row.path("background").asBoolean())
        .findFirst()
        .map(
            row ->
                "most work is in %s, %s a rank"
                    .formatted(
                        TextTable.path(
                            row.path("path")
                                .valueStream()
                                .map(JsonNode::asText)
                                .filter(name -> !name.equals("(blocked)"))
                                .toList()),
                        TextTable.withUnit(
                            row.path("mean").asDouble(), report.path("unit").asText())));
  }

  private static String ask(String job, Map<String, String> options) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    RANKS
        .question(
            Arguments.parse(
                RANKS.options(), List.copyOf(options.entrySet()), CommandLineWording.FLAGS))
        .answer(
            parameter -> List.of(job),
            new LocalSources(ReadOptions.DEFAULT, note -> {}, warning -> {}))
        .body()
        .writeTo(text);
    return text.toString(UTF_8);
  }
}
