package io.rankgrove.readers;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.readers.internal.runs.ProfileRun;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import io.rankgrove.testing.Cali;
import io.rankgrove.testing.SpotDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpotDatabaseTest {
  @TempDir Path directory;

  @Test
  void shouldGiveEachRunAsItsOwnFileDoes() throws IOException, SQLException {
    Path database = SpotDatabase.write(directory.resolve("spot.sqlite"), 6, 8);
    Path original = Cali.spot(20, 8).write(directory.resolve("run1.cali"));

    assertThat(ProfileRun.find(List.of(database), ReadOptions.DEFAULT, note -> {}))
        .extracting(run -> run.name() + " " + run.metadata().get("problem_size"))
        .containsExactly("run0 10", "run1 20");
    assertThat(Variants.numbers(Path.of(database + "#run1"))).isEqualTo(Variants.numbers(original));
    assertThat(new ScalingInputs(List.of(database), ReadOptions.DEFAULT, note -> {}).runs())
        .hasSize(2);
  }

  @Test
  void shouldReadOrRefuseEveryMutant() throws IOException, SQLException {
    Path database = SpotDatabase.write(directory.resolve("spot.sqlite"), 6);

    Variants.checkGzip(database, directory);
    Mutations.checkBinary(database);
  }
}
