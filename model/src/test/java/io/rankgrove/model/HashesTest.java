package io.rankgrove.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.testing.Fragments;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expected numbers are those that timemory 3.3.0rc4 wrote on libstdc++. */
class HashesTest {
  @ParameterizedTest
  @CsvSource({
    "a, 4993892634952068459, 2415880206496735935, 2415880206496735934",
    "main, 11868120863286193964, 17481650134347108265, 17481650134347108266",
    "parallel, 5148624173179104699, 12227811532418608723, 12227811532418608722",
    "solver::function_12, 4277223501678798628, 16041038301166451623, 16041038301166451616",
    "héllo, 18187499133745458422, 11871135598102576769, 11871135598102576782"
  })
  void hashesLabelsAsTimemoryDoes(String label, String alone, String outermost, String nested) {
    assertThat(Long.toUnsignedString(Hashes.ofLabel(label))).isEqualTo(alone);
    assertThat(Long.toUnsignedString(Hashes.ofNode(label, Map.of(), 0))).isEqualTo(outermost);
    assertThat(Long.toUnsignedString(Hashes.ofNode(label, Map.of(), 1))).isEqualTo(nested);
  }

  @ParameterizedTest
  @CsvSource({
    "main/init, 15164554490274189856, 14199460550911746505",
    "main/parallel/work/kernel, 3963400914935090967, 11719217879397608592",
    "main/a/b/c, 12975542613165531309, 17418821332716347578",
    "main/solve/pack/c, 12975542613165531309, 8811040787162644314",
    "main/solve/unpack/send, 12210054488386578465, 11556882580981298979",
    "main/unpack/solve/send, 12210054488386578465, 11556882580981298979"
  })
  void givesAPathTimemorysKey(String path, String hash, String rollingHash) {
    Shape shape = chain(path);
    Node last = shape.node(shape.size() - 1);

    assertThat(last.depth()).isEqualTo(shape.size() - 1);
    assertThat(Long.toUnsignedString(last.hash())).isEqualTo(hash);
    assertThat(Long.toUnsignedString(last.rollingHash())).isEqualTo(rollingHash);
  }

  @Test
  void pathIdsTellApartPathsWhoseKeysCollide() {
    assertThat(pathId("main/solve/unpack/send")).isNotEqualTo(pathId("main/unpack/solve/send"));
  }

  @Test
  void attributesEnterTheHashInAnyOrder() {
    Map<String, String> ascending = new TreeMap<>(Map.of("file", "a.c", "line", "7"));
    long hash = Hashes.ofNode("f", ascending, 0);

    assertThat(Hashes.ofNode("f", new TreeMap<>(ascending).descendingMap(), 0)).isEqualTo(hash);
    assertThat(Hashes.ofNode("f", Map.of("file", "a.c", "line", "8"), 0)).isNotEqualTo(hash);
  }

  private static Shape chain(String path) {
    return Fragments.of(Fragments.TIME, path + "=1").build().shape();
  }

  private static long pathId(String path) {
    Shape shape = chain(path);
    long id = 0;
    for (int node = 0; node < shape.size(); node++) {
      id = Hashes.ofPath(id, shape.node(node));
    }
    return id;
  }
}
