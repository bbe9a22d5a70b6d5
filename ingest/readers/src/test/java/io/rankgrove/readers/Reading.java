package io.rankgrove.readers;

import static io.rankgrove.testing.Flags.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.AbstractStringAssert;

/** Short ways for a reader's tests to read a source. */
public final class Reading {
  private Reading() {}

  public static InMemoryJob job(Path... paths) {
    return TimemoryFiles.open(paths).merge();
  }

  /** One column's numbers under keys such as "0.1 main/work". */
  public static Map<String, Double> column(Path source, String name) {
    return TimemoryFiles.values(TimemoryFiles.frame(source), name);
  }

  public static Map<String, Double> column(GraphFrame frame, String name) {
    return TimemoryFiles.values(frame, name);
  }

  /** What the source's reader warns of; empty if nothing. */
  public static String warning(Path source) {
    return job(source).frame().run().metadata().getOrDefault(Fragment.WARNING, "");
  }

  /** The records of time ranges, in the order that the files give them. */
  public static List<TimeRanges> ranges(Path source) {
    List<TimeRanges> all = new ArrayList<>();
    TimemoryFiles.open(source)
        .files()
        .forEach(file -> file.read("run", "file", 0, tree -> {}, all::add));
    return all;
  }

  /** Each range as "0.1 category@stream name start-end", without a stream for a thread. */
  public static List<String> rangeTexts(Path source, long originNs) {
    List<String> texts = new ArrayList<>();
    for (TimeRanges ranges : ranges(source)) {
      for (Track track : ranges.tracks()) {
        String kind = track.category() + (track.stream().isEmpty() ? "" : "@" + track.stream());
        for (int i = 0; i < track.size(); i++) {
          String span = (track.startNs(i) - originNs) + "-" + (track.endNs(i) - originNs);
          texts.add(
              ranges.rank()
                  + "."
                  + ranges.thread()
                  + " "
                  + kind
                  + " "
                  + track.name(i)
                  + " "
                  + span);
        }
      }
    }
    return texts;
  }

  /** The one line with which a source is refused. */
  public static AbstractStringAssert<?> assertRefusal(Path... paths) {
    return assertThatThrownBy(() -> job(paths))
        .isInstanceOf(BadInputException.class)
        .message()
        .hasLineCount(1);
  }

  /** A path under the reference directory. Skips the test where that is absent. */
  public static Path reference(String path) {
    Path file = Path.of(System.getProperty("rankgrove.reference"), path);
    assumeTrue(Files.exists(file), "no reference files at " + file);
    return file;
  }
}
