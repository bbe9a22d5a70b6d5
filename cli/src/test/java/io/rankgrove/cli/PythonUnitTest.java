package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PythonUnitTest {
  @Test
  void thePackagesOwnTestsPass() throws IOException {
    Python.assume();

    Run run = Python.run(Map.of(), "-m", "unittest", "discover", Python.PACKAGE.resolve("tests"));

    assertThat(run.succeeded().err()).containsPattern("Ran [1-9]\\d+ tests");
  }
}
