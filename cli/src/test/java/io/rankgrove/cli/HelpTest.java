package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class HelpTest {
  @Test
  void everyCommandHasHelpWithAnExampleOfItself() {
    String overview = Run.rankgrove("--help").succeeded().out();
    String listed =
        overview.substring(overview.indexOf("Commands:"), overview.indexOf("Examples:"));
    List<String> commands =
        Pattern.compile("(?m)^  (\\w+)")
            .matcher(listed)
            .results()
            .map(name -> name.group(1))
            .toList();

    assertThat(commands)
        .contains("serve", "ingest")
        .allSatisfy(
            command ->
                assertThat(Run.rankgrove(command, "--help").succeeded().out())
                    .containsSubsequence("Example", "rankgrove " + command));
  }

  @Test
  void severalFilesForOneSourceGetAdviceToNameTheirDirectory() {
    Path runs = ChildProcess.HOME.resolve("examples/spot");

    Run run = Run.rankgrove("show", runs.resolve("large.cali"), runs.resolve("small.cali"));

    assertThat(run.failedWith(2)).contains("small.cali", "directory", "--run");
  }
}
