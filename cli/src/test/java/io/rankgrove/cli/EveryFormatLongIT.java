package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.runs.ProfileRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Public profiles give the same frame through watch and the upload route as read directly. */
class EveryFormatLongIT {
  static List<ReaderCase> cases() {
    return ReaderCase.all();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void givesTheSameFrame(ReaderCase known, @TempDir Path directory) throws Exception {
    Path root = Files.isDirectory(known.path()) ? known.path() : known.path().getParent();
    Map<String, byte[]> files = new LinkedHashMap<>();
    for (Path file :
        ProfileRun.find(List.of(known.path()), ReadOptions.DEFAULT, note -> {}).get(0).paths()) {
      Path copy = directory.resolve(root.relativize(file));
      Files.createDirectories(copy.getParent());
      files.put(root.relativize(file).toString(), Files.readAllBytes(Files.copy(file, copy)));
    }
    String watched = SharedService.newJob("watched");
    String uploaded = SharedService.newJob("uploaded");

    rankgrove("watch", "--once", "--job", watched, directory).succeeded();
    assertThat(Post.form("/jobs/" + uploaded + "/profiles?wait", files).applied()).isPositive();

    JsonNode direct = frame(known, known.path());
    for (String job : List.of(watched, uploaded)) {
      JsonNode merged = frame(known, "job:" + job);
      HatchetAnswers.assertSameFrame(merged, direct);
      HatchetAnswers.assertSameFrame(direct, merged);
    }
  }

  private static JsonNode frame(ReaderCase known, Object source) throws IOException {
    return new ObjectMapper().readTree(rankgrove(known.show(source)).succeeded().out());
  }
}
