package io.rankgrove.views.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.testing.Fragments;
import io.rankgrove.views.Views;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommandLineWording;
import io.rankgrove.views.source.LocalSources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Runs requests that are written as on the command line, but as {@code name=value} or {@code flag}.
 */
public final class Shows {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Shows() {}

  private static Question question(View view, String... words) {
    List<Map.Entry<String, String>> given =
        Stream.of(words)
            .map(word -> (word.contains("=") ? word : word + "=").split("=", 2))
            .map(pair -> Map.entry(pair[0], pair[1]))
            .toList();
    return view.question(Arguments.parse(view.options(), given, CommandLineWording.FLAGS));
  }

  public static Answer answer(JobData job, Function<String, JobData> operands, String... words) {
    return question(Views.FRAME, words)
        .answer(
            parameter -> List.of(""),
            new HeapSources(source -> source.isEmpty() ? job : operands.apply(source)));
  }

  /** Operands are paths. */
  public static String show(JobData job, String... words) {
    return show(job, path -> file(Path.of(path)), words);
  }

  public static String show(JobData job, Function<String, JobData> operands, String... words) {
    return text(answer(job, operands, words));
  }

  /** The same for another view of one source. */
  public static String ask(View view, JobData job, String... words) {
    return text(
        question(view, words).answer(parameter -> List.of(""), new HeapSources(source -> job)));
  }

  private static String text(Answer answer) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      answer.body().writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toString(UTF_8);
  }

  public static JobData file(Path path) {
    return new LocalSources(ReadOptions.DEFAULT, note -> {}, warning -> {}).open(path.toString());
  }

  /** One thread's exclusive times, from entries such as {@code main/solve=2}. */
  public static JobData times(String... entries) {
    return Fragments.merge(thread(0, 0, entries)).data();
  }

  public static Fragment.Builder thread(int rank, int thread, String... entries) {
    return Fragments.of(Fragments.TIME, entries).rank(rank).thread(thread);
  }

  /**
   * A call graph whose root is its first node, from nodes like {@code a=1} and calls like {@code
   * a>b}.
   */
  public static JobData graph(String... nodesAndCalls) {
    Shape.Builder shape = Shape.builder();
    Map<String, Integer> positions = new HashMap<>();
    DoubleStream.Builder times = DoubleStream.builder();
    for (String entry : nodesAndCalls) {
      String[] sides = entry.split("[=>]", 2);
      if (entry.contains("=")) {
        positions.put(sides[0], shape.add(Shape.ROOT, sides[0]));
        times.add(Double.parseDouble(sides[1]));
      } else {
        shape.link(positions.get(sides[0]), positions.get(sides[1]));
      }
    }
    shape.link(Shape.ROOT, 0);
    return Fragments.merge(
            Fragment.builder("job", "source", 0)
                .shape(shape.build())
                .columns(MetricColumn.of(Fragments.TIME, times.build().toArray())))
        .data();
  }

  /** Parses strictly: a bare NaN or Infinity fails. */
  public static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
