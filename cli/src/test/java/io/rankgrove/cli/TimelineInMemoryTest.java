package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.views.api.View;
import io.rankgrove.views.frame.HeapSources;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommandLineWording;
import io.rankgrove.views.timeline.TimelineView;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

class TimelineInMemoryTest extends TimelineContract {
  /** What {@code timeline} prints for records that are merged on the heap. */
  static String answer(List<TimeRanges> records, Map<String, String> options) {
    InMemoryJob job = new InMemoryJob("heap", Limits.DEFAULT);
    records.forEach(job::add);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      View view = new TimelineView();
      view.question(
              Arguments.parse(
                  view.options(), List.copyOf(options.entrySet()), CommandLineWording.FLAGS))
          .answer(parameter -> List.of("heap"), new HeapSources(source -> job.data()))
          .body()
          .writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toString(UTF_8);
  }

  @Override
  String timeline(Path traces, String... options) {
    Stream<Object> command = Stream.of("timeline", traces, "--format=json");
    return Run.rankgrove(Stream.concat(command, Stream.of(options)).toArray()).succeeded().out();
  }

  @Override
  Function<Map<String, String>, String> timelines(List<TimeRanges.Builder> records) {
    return options -> answer(records.stream().map(TimeRanges.Builder::build).toList(), options);
  }

  @Override
  String newJob() {
    return "heap";
  }
}
