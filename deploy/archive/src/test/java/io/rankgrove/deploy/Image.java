package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Does with the Dockerfile's instructions what an engine would, in a directory and on loopback. */
final class Image {
  private final List<String> lines;
  private final Loopback loopback;
  private final Map<String, String> environment = new HashMap<>();

  Image(Path directory, Loopback loopback) throws IOException {
    lines =
        Files.readString(Installation.DEPLOY.resolve("Dockerfile"))
            .replace("\\\n", "")
            .lines()
            .toList();
    this.loopback =
        loopback
            .with("/opt/" + Installation.NAME, Installation.HOME)
            .with("/usr/local/bin", Installation.newDirectory("bin"))
            .with("/var/cache/rankgrove", Installation.CACHE)
            .with(instruction("VOLUME"), directory.resolve("volume"));
    for (String assignment : words("ENV")) {
      String[] sides = assignment.split("=", 2);
      environment.put(sides[0], sides[1]);
    }
    assertThat(instruction("ADD"))
        .isEqualTo(Installation.DEPLOY.relativize(Installation.ARCHIVE) + " /opt/");
    // The last RUN is the one that is not for the base image's package manager.
    Installation.run(command(words("RUN"))).succeeded();
  }

  /** What follows the last instruction of this name. */
  String instruction(String name) {
    return lines.stream()
        .filter(line -> line.startsWith(name + " "))
        .reduce((earlier, later) -> later)
        .orElseThrow()
        .substring(name.length() + 1);
  }

  List<String> list(String instruction) throws IOException {
    return List.of(new ObjectMapper().readValue(instruction(instruction), String[].class));
  }

  ChildProcess start(Map<String, String> variables, List<String> arguments) throws IOException {
    environment.putAll(variables);
    List<String> words = new ArrayList<>(list("ENTRYPOINT"));
    words.addAll(arguments);
    return new ChildProcess(command(words));
  }

  Run checkHealth() throws IOException {
    String script = instruction("HEALTHCHECK").split(" CMD ", 2)[1];
    return Installation.run(command(List.of("sh", "-c", script)));
  }

  private List<String> words(String instruction) {
    return List.of(instruction(instruction).split(" +"));
  }

  private ProcessBuilder command(List<String> words) {
    return Installation.command(loopback.apply(environment), loopback.apply(words));
  }
}
