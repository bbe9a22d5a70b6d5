package io.rankgrove.deploy;

import io.rankgrove.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A user whose path holds a link to the archive's script, standard utilities, and nothing else. */
final class BareUser {
  /** This nice keeps the priority, or on a busy machine a test would wait for minutes. */
  private static final String UTILITIES =
      """
      cd "$1"
      for name in cksum cp cut dirname find grep ls mkdir mv readlink rm sleep touch; do
        ln -s "$(command -v $name)" .
      done
      printf '%s\\n' '#!/bin/sh' 'shift 2 && exec "$@"' >nice
      chmod +x nice
      """;

  private final Path bin = Installation.newDirectory("bin");

  BareUser(Path home) throws IOException {
    Files.createSymbolicLink(
        bin.resolve("rankgrove"), bin.relativize(home.resolve("bin/rankgrove")));
    Installation.shell(UTILITIES, bin);
  }

  ProcessBuilder command(Map<String, String> variables, String... arguments) throws IOException {
    Map<String, String> environment = new HashMap<>(variables);
    environment.put("PATH", bin.toString());
    List<String> words = new ArrayList<>(List.of(bin.resolve("rankgrove").toString()));
    words.addAll(List.of(arguments));
    return Installation.command(environment, words)
        .directory(Installation.newDirectory("current").toFile());
  }

  Run run(Map<String, String> variables, String... arguments) throws IOException {
    return Installation.run(command(variables, arguments));
  }
}
