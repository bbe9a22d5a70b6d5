package io.rankgrove.readers;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.frame.GraphFrame;
import java.nio.file.Files;
import java.nio.file.Path;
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
