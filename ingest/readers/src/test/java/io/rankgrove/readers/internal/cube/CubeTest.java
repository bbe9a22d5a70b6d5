package io.rankgrove.readers.internal.cube;

import static io.rankgrove.readers.Reading.assertRefusal;
import static io.rankgrove.readers.Reading.column;
import static io.rankgrove.readers.Reading.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.ranks.AcrossRanks;
import io.rankgrove.model.ranks.RankReport;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Variants;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CubeTest {
  private static final String E = "r/a/c/e<\u00e9>";

  @TempDir Path directory;

  /** The worker, last in each row, enters only c and e. Nobody enters d, but it has a row. */
  private static CubeFile sample(ByteOrder order, boolean compressed) throws IOException {
    return new CubeFile(order, compressed)
        .metric(
            "visits",
            "EXCLUSIVE",
            "UINT64",
            true,
            "0: 1 1 0, 1: 2 2 0, 2: 3 3 3, 3: 0 4 4, 4: 5 5 0, 5: 0 0 0")
        .metric(
            "time",
            "INCLUSIVE",
            "DOUBLE",
            false,
            "0: 50 100 8.000000000000002, 1: 20 40 8, 2: 10 30 0, 3: 6 16 8, 4: 0 7 3")
        .metric("min_time", "EXCLUSIVE", "MINDOUBLE", false, "0: 50 100 1, 3: 0 2 0.5")
        .metric("max_time", "EXCLUSIVE", "MAXDOUBLE", false, "3: 0 2.5 1.5");
  }

  private static CubeFile sample() throws IOException {
    return sample(ByteOrder.LITTLE_ENDIAN, false);
  }

  private Path file() {
    return directory.resolve("profile.cubex");
  }

  private Path withAnchor(String text, String replacement) throws IOException {
    CubeFile cube = sample();
    return Files.write(file(), cube.pack(cube.anchor().replace(text, replacement).getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void shouldPlaceEachValueWhateverTheEncoding(boolean bigEndian, boolean compressed)
      throws IOException {
    sample(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN, compressed).write(file());

    assertThat(column(file(), "time"))
        .containsOnly(
            entry("0.0 r", 30.0),
            entry("0.0 r/a", 24.0),
            entry("0.0 r/a/c", 9.0),
            entry("0.0 " + E, 7.0),
            entry("0.0 r/b", 30.0),
            entry("0.1 r/a/c", 5.0),
            entry("0.1 " + E, 3.0),
            entry("1.0 r", 20.0),
            entry("1.0 r/a", 14.0),
            entry("1.0 r/a/c", 6.0),
            entry("1.0 r/b", 10.0),
            entry("1.0 r/b/d", 0.0));
    assertThat(column(file(), "time (inc)")).hasSize(12).containsEntry("0.0 r/a", 40.0);
    assertThat(column(file(), "visits")).containsEntry("1.0 r/b", 5.0);
    assertThat(column(file(), "visits (inc)")).containsEntry("0.0 r", 15.0);
  }

  @Test
  void shouldKeepUnitsAndMetadata() throws IOException {
    GraphFrame frame = job(sample().write(file())).frame();

    assertThat(frame.defaultMetric().name()).isEqualTo("time (inc)");
    assertThat(frame.defaultMetric().info().metric().unit()).isEqualTo("sec");
    assertThat(frame.run().metadata()).containsEntry("Creator", "a test");
    assertThat(frame.graph().node(0).annotations()).isEqualTo(Map.of("file", "app.c", "line", "3"));
  }

  @Test
  void shouldTakeExtremesOverTheLocationsThatRan() throws IOException {
    InMemoryJob job = job(sample().write(file()));
    AcrossRanks view = new AcrossRanks().scaling(Scaling.STRONG).path("e<\u00e9>");

    assertThat(view.metric("min_time").report(job).rows().get(0).distribution().sum())
        .isEqualTo(.5);
    assertThat(view.metric("max_time").report(job).rows().get(0).distribution().sum())
        .isEqualTo(2.5);
    assertThat(column(file(), "min_time")).doesNotContainKey("0.1 r");
  }

  @Test
  void shouldCountAnIdleThreadUnderWeakScaling() throws IOException {
    new CubeFile(ByteOrder.BIG_ENDIAN, false)
        .metric("visits", "EXCLUSIVE", "UINT64", false, "0: 3 3 0")
        .write(file());

    RankReport report = new AcrossRanks().scaling(Scaling.WEAK).report(job(file()));
    assertThat(report.rows().get(0).distribution().mean()).isEqualTo(2);
  }

  @Test
  void shouldKeepSampledPathsThatHaveNoVisits() throws IOException {
    sample().metric("hits", "EXCLUSIVE", "UINT64", false, "5: 9 0 0").write(file());

    assertThat(column(file(), "hits")).containsEntry("1.0 r/b/d", 9.0).hasSize(12);
  }

  @ParameterizedTest
  @CsvSource({
    "UINT64, 0", "INTEGER, -2", "UINT32, 4294967294", "INT, -2",
    "UINT16, 65534", "SHORT INT, -2", "CHAR, 254", "INT8, -2"
  })
  void shouldReadEachKindOfInteger(String type, double expected) throws IOException {
    sample().metric("count", "EXCLUSIVE", type, false, "0: 1 -2 0").write(file());

    assertThat(column(file(), "count")).contains(entry("1.0 r", 1.0), entry("0.0 r", expected));
  }

  @Test
  void shouldStopAnUnsignedCounterAtZero() throws IOException {
    sample().metric("cycles", "INCLUSIVE", "UINT64", false, "0: 5 5 0, 1: 7 3 0").write(file());

    assertThat(column(file(), "cycles")).contains(entry("1.0 r", 0.0), entry("0.0 r", 2.0));
  }

  @Test
  void shouldWarnOfCompositeMetrics() throws IOException {
    sample().metric("sizes", "EXCLUSIVE", "TAU_ATOMIC", false, "0: 1 1 1").write(file());

    assertThat(job(file()).frame().run().metadata().get(Fragment.WARNING)).contains("sizes");
  }

  @Test
  void shouldTellPathsApartByTheirParameters() throws IOException {
    String callee = "<cnode id=\"1\" calleeId=\"2\">";
    withAnchor(callee, callee + "<parameter partype='numeric' parkey='level' parvalue='2'/>");

    assertThat(column(file(), "time")).containsEntry("0.0 r/b {level=2}", 30.0);
  }

  @Test
  void shouldReadGzipAndWrongChecksums() throws IOException {
    Map<String, Map<String, Double>> plain = Variants.numbers(sample().write(file()));
    Variants.checkGzip(file(), directory);
    byte[] bytes = sample().pack(Variants.gzip(sample().anchor().getBytes(UTF_8)));
    Arrays.fill(bytes, 148, 154, (byte) '1');
    bytes[156] = 0;

    assertThat(Variants.numbers(Files.write(file(), bytes))).isEqualTo(plain);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void shouldGiveTheSameOneLocationAtATime(boolean compressed) throws IOException {
    Input input = Input.of(sample(ByteOrder.BIG_ENDIAN, compressed).write(file()), Limits.DEFAULT);
    InMemoryJob job = new InMemoryJob("run", Limits.DEFAULT);
    FragmentMaker out =
        new FragmentMaker("run", "test", 0, ReadOptions.DEFAULT, job::add, ranges -> {});

    new CubeFormat(1).read(input, ReadOptions.DEFAULT, out);
    out.finish();

    assertThat(Reading.column(job.frame(), "time")).isEqualTo(column(file(), "time"));
  }

  @Test
  void shouldNameThePlaceOfAFault() throws IOException {
    assertRefusal(withAnchor("calleeId=\"4\"", "calleeId=\"9\""))
        .isEqualTo(file() + ": anchor.xml: line 19, column 28: no region has the id 9");
    assertRefusal(withAnchor("</system>\n</cube>", "")).contains("line ", "ends too early");
    assertRefusal(withAnchor("Id=\"2\"", "Id=\"1\"")).contains("must count from 0 to 2");

    CubeFile cube = sample();
    cube.members.computeIfPresent("1.data", (name, data) -> Arrays.copyOf(data, 50));
    assertRefusal(cube.write(file()))
        .endsWith("1.data, byte 50: it ends here, but 5 rows of 3 locations end at byte 130");

    byte[] whole = Files.readAllBytes(sample().write(file()));
    assertRefusal(Files.write(file(), Arrays.copyOf(whole, 2048)))
        .contains("byte 2048: the archive ends without an anchor.xml");
    assertRefusal(Files.write(file(), Arrays.copyOf(whole, 1600)))
        .contains("byte 1536: the tar archive is cut short");
  }

  @Test
  void shouldResolveNoEntity() throws IOException {
    Path secret = Files.writeString(directory.resolve("secret"), "hidden");
    String doctype = "<!DOCTYPE cube [<!ENTITY x SYSTEM '" + secret.toUri() + "'>]><cube ";
    String anchor = sample().anchor().replace("<cube ", doctype).replace(">r<", ">&x;<");

    assertRefusal(Files.write(file(), sample().pack(anchor.getBytes(UTF_8))))
        .contains("Undeclared general entity")
        .doesNotContain("hidden");
  }

  @Test
  void shouldReadOrRefuseEveryMutant() throws IOException {
    CubeFile cube = sample(ByteOrder.LITTLE_ENDIAN, true);
    byte[] anchor = cube.anchor().getBytes(UTF_8);
    Mutations.checkBinary(cube.write(file()));
    Mutations.check(file(), file(), random -> cube.pack(Mutations.mutate(anchor, random)));
    Map<String, byte[]> intact = Map.copyOf(cube.members);
    List<String> names = List.copyOf(cube.members.keySet());
    Mutations.check(
        file(),
        file(),
        random -> {
          cube.members.putAll(intact);
          String name = names.get(random.nextInt(names.size()));
          cube.members.put(name, Mutations.mutate(intact.get(name), random));
          return cube.pack(anchor);
        });
  }
}
