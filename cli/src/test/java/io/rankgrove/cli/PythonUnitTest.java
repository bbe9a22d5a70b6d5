package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PythonUnitTest {
  /** In parts that run at once, since the tests mostly wait for one process after another. */
  @Test
  void thePackagesOwnTestsPass() throws IOException {
    Python.assume();
    try (ChildProcess first = start("test_[a-k]*.py");
        ChildProcess second = start("test_[l-o]*.py");
        ChildProcess third = start("test_[!a-o]*.py")) {
      for (ChildProcess part : new ChildProcess[] {first, second, third}) {
        assertThat(part.awaitExit().succeeded().err()).containsPattern("Ran [1-9]\\d* tests");
      }
    }
  }

  private static ChildProcess start(String files) throws IOException {
    Path tests = Python.PACKAGE.resolve("tests");
    return Python.start(Map.of(), "-m", "unittest", "discover", "-s", tests, "-p", files);
  }
}
