package io.rankgrove.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.views.Views;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommandLineWording;
import io.rankgrove.views.source.LocalSources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A few lines on a saved job: what {@code ranks} says above its table. */
final class Verdict {
  private Verdict() {}

  static List<String> of(Path savedJob, Messages messages) {
    View ranks =
        Views.ALL.stream().filter(view -> view.route().equals("ranks")).findFirst().orElseThrow();
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      ranks
          .question(Arguments.parse(ranks.options(), List.of(), CommandLineWording.FLAGS))
          .answer(
              parameter -> List.of(savedJob.toAbsolutePath().toString()),
              new LocalSources(ReadOptions.DEFAULT, note -> {}, warning -> {}))
          .body()
          .writeTo(text);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      return List.of("no verdict: " + messages.describe(e));
    }
    return text.toString(UTF_8).lines().takeWhile(line -> !line.isEmpty()).toList();
  }
}
