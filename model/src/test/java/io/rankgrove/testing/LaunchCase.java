package io.rankgrove.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A case of {@code ingest/launches.txt}, which explains the form. */
public record LaunchCase(String title, List<List<Layer>> processes, List<String> expected) {
  /** What one ancestor, or the process itself, is started with. */
  public record Layer(Map<String, String> variables, List<String> arguments) {}

  public static List<LaunchCase> readAll(Path table) throws IOException {
    String text = Files.readString(table).replaceAll("(?m)^#.*\n", "").strip();
    return Stream.of(text.split("\n\n", -1)).map(LaunchCase::parse).toList();
  }

  /** Takes each process's {@code NAME@RUN RANK/COUNT}. */
  public void assertFound(List<String> found) {
    Map<String, Character> letters = new HashMap<>();
    List<String> lettered = new ArrayList<>(found);
    for (int i = 0; i < found.size(); i++) {
      if (expected.get(i).matches(".*@[A-Z] .*")) {
        String run = found.get(i).replaceAll(".*@| .*", "");
        letters.putIfAbsent(run, (char) ('A' + letters.size()));
        lettered.set(i, found.get(i).replace("@" + run, "@" + letters.get(run)));
      }
    }
    assertThat(lettered).as(title).isEqualTo(expected);
  }

  @Override
  public String toString() {
    return title;
  }

  private static LaunchCase parse(String block) {
    List<String> lines = block.lines().map(String::strip).toList();
    LaunchCase parsed = new LaunchCase(lines.get(0), new ArrayList<>(), new ArrayList<>());
    StringBuilder shared = new StringBuilder();
    for (String line : lines.subList(1, lines.size())) {
      if (line.startsWith("+")) {
        shared.append(line.substring(1));
      } else {
        String[] sides = (shared + " " + line).split("=>", -1);
        parsed.processes.add(Stream.of(sides[0].split("\\|", -1)).map(LaunchCase::layer).toList());
        parsed.expected.add(sides[1].strip());
      }
    }
    return parsed;
  }

  private static Layer layer(String words) {
    Layer layer = new Layer(new LinkedHashMap<>(), new ArrayList<>());
    for (String word : words.split(" ", -1)) {
      int sign = word.indexOf('=');
      if (sign > 0) {
        layer.variables.put(word.substring(0, sign), word.substring(sign + 1));
      } else if (!word.isEmpty()) {
        layer.arguments.add(word);
      }
    }
    return layer;
  }
}
