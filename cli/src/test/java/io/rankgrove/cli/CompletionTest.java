package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Asks a real bash what the script offers at the end of a line. */
class CompletionTest {
  private static final Path BASH = Path.of("/bin/bash");
  private static final String FILE_NAMES = "<file names>";

  /** compopt works only under readline, so a function stands in for it. */
  private static final String PRESS_TAB =
      """
      source "$1"
      fallback=$(complete -p rankgrove | grep -o -e '-o default')
      compopt() { fallback=$*; }
      COMP_LINE="rankgrove $2"
      read -ra COMP_WORDS <<<"$COMP_LINE"
      if [[ $COMP_LINE == *' ' ]]; then COMP_WORDS+=(''); fi
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _complete_rankgrove
      if [[ ${#COMPREPLY[@]} == 0 && $fallback == '-o default' ]]; then COMPREPLY=("$3"); fi
      printf '%s\\n' "${COMPREPLY[@]}"
      """;

  @TempDir static Path directory;

  @BeforeAll
  static void saveScript() throws IOException {
    Files.writeString(script(), Run.rankgrove("completion").succeeded().out());
  }

  @Test
  void offersCommandsAndTheirOptions() throws IOException {
    assertThat(offered("")).contains("serve", "show", "completion");
    assertThat(offered("jobs "))
        .containsExactly("wait", "export", "pin", "unpin", "rename", "set", "delete");
    assertThat(offered("jobs wait run1 --fail")).containsExactly("--fail-on-stall");
    assertThat(offered("show a.json --no-")).containsOnly("--no-squash", "--no-header");
  }

  @Test
  void offersTheChoicesOfEachCommandsOwnOption() throws IOException {
    assertThat(offered("show a.json --format h")).containsOnly("html", "hatchet", "hdf5");
    assertThat(offered("show a.json --from h")).containsOnly("hpctoolkit", "hatchet", "hdf5");
    assertThat(offered("show a.json --reduce me")).containsOnly("mean", "median");
    assertThat(offered("diff a b --reduce ")).containsOnly("mean", "max", "sum");
    assertThat(offered("ranks a.json --sort im")).containsOnly("imbalance");
    assertThat(offered("jobs --format ")).containsOnly("text", "json");
  }

  @Test
  void leavesSourcesAndPathsToTheShellsFileNames() throws IOException {
    for (String line :
        List.of("show ", "show --squash ex", "show a --minus ", "diff a ", "ingest --job x ")) {
      assertThat(offered(line)).as(line).containsExactly(FILE_NAMES);
    }
  }

  @Test
  void takesNoValueForTheCommandOfThatName() throws IOException {
    assertThat(offered("show a.json --collapse ranks --de")).containsExactly("--depth");
  }

  @Test
  void servesZshAlikeAndRefusesOtherShells() {
    assertThat(script()).hasContent(Run.rankgrove("completion", "zsh").succeeded().out());
    assertThat(Run.rankgrove("completion", "fish").failedWith(2)).contains("fish");
  }

  private static Path script() {
    return directory.resolve("rankgrove.bash");
  }

  private static List<String> offered(String line) throws IOException {
    assumeTrue(Files.isExecutable(BASH), "needs bash");
    ProcessBuilder command =
        new ProcessBuilder(Run.texts(BASH, "-c", PRESS_TAB, "bash", script(), line, FILE_NAMES));
    try (ChildProcess bash = new ChildProcess(command)) {
      return bash.awaitExit().succeeded().out().lines().toList();
    }
  }
}
