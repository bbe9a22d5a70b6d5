package io.rankgrove.views.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DistinctPathsTest {
  private static final String LONG = "x".repeat(200);

  @Test
  void onlyDifferentPathsThatWouldReadTheSameSayWhereTheyDiffer() {
    List<List<String>> rows =
        List.of(
            List.of("main", "setup", LONG, "build"),
            List.of("main", "run", LONG, "build"),
            List.of("main", "run", LONG, "build"),
            List.of("main", "run"),
            List.of("main", "run"));

    assertThat(rows.stream().map(DistinctPaths.of(rows, path -> path)))
        .containsExactly(
            "... > build (via setup)",
            "... > build (via run)",
            "... > build (via run)",
            "main > run",
            "main > run");
  }
}
