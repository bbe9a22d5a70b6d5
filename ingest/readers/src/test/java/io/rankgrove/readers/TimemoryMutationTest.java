package io.rankgrove.readers;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged file is read or refused in one line. No other exception may escape. */
class TimemoryMutationTest {
  private static final int MUTANTS = 250;
  private static final Pattern TOKEN =
      Pattern.compile("\"[^\"]*\"|[-\\d.e]+|true|false|[\\[\\]{}]");
  private static final List<String> REPLACEMENTS =
      List.of(
          "null",
          "-1",
          "0",
          "7",
          "1e999",
          "NaN",
          "2147483647",
          "18446744073709551616",
          "\"\"",
          "[]",
          "{}",
          "[[1]]",
          "{\"first\":1}",
          "true",
          "\"|9|9>>> \\n\"",
          "\"children\"",
          "\"node\"",
          "\"graph\"",
          "\"entry\"");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ranks_threads/collapsed/wall.json",
        "components/read_char.json",
        "components/cpu_util.json",
        "worker_siblings/rank0.worker1.wall.tree.json"
      })
  void shouldReadOrRefuseEveryMutant(String example, @TempDir Path directory) throws IOException {
    String original = Files.readString(TimemoryFiles.EXAMPLES.resolve(example));
    List<MatchResult> tokens = TOKEN.matcher(original).results().toList();
    Random random = new Random(example.hashCode());
    Path file = directory.resolve("mutant.json");
    int refused = 0;
    for (int mutant = 0; mutant < MUTANTS; mutant++) {
      Files.writeString(file, mutate(original, tokens, random), StandardCharsets.ISO_8859_1);
      try {
        TimemoryFiles.frame(file);
      } catch (BadInputException e) {
        assertThat(e.getMessage()).startsWith(file + ": ").hasLineCount(1);
        refused++;
      }
    }
    assertThat(refused).isStrictlyBetween(0, MUTANTS);
  }

  /** Favours the start of the file, where the header is. */
  private static String mutate(String text, List<MatchResult> tokens, Random random) {
    int index = random.nextInt(1 + random.nextInt(tokens.size()));
    MatchResult token = tokens.get(index);
    String before = text.substring(0, token.start());
    String after = text.substring(token.end());
    return switch (random.nextInt(10)) {
      case 0 -> before;
      case 1 -> before + (char) random.nextInt(256) + text.substring(token.start() + 1);
      case 2 -> before + text.substring(tokens.get(random.nextInt(tokens.size())).start());
      case 3 -> before + tokens.get(random.nextInt(tokens.size())).group() + after;
      default -> before + REPLACEMENTS.get(random.nextInt(REPLACEMENTS.size())) + after;
    };
  }
}
