package io.rankgrove.readers.internal.hpctoolkit;

import static io.rankgrove.readers.Reading.assertRefusal;
import static io.rankgrove.readers.Reading.column;
import static io.rankgrove.readers.Reading.job;
import static io.rankgrove.readers.internal.hpctoolkit.DbWriter.pack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Format4Test {
  private static final String TIME = "CPUTIME (sec)";
  private static final String LOOP = "main thread/main/Loop@app.c:7";
  private static final String CALLEE = LOOP + "/app.c:8/<unknown procedure> libm.so@0x1f";

  @TempDir Path scratch;
  private Path database;

  @BeforeEach
  void writeDatabase() throws IOException {
    database = Files.createDirectory(scratch.resolve("hpctoolkit-app-database"));
    writeMeta(6);
    writeProfiles();
  }

  /** A chain: entry 1, main 2, loop 3, line 4, a nameless function 5, and its line 0. */
  private void writeMeta(int lastId) throws IOException {
    DbWriter db = new DbWriter("meta");
    db.section(0, db.text("app"), db.text(""));
    db.section(1, db.words(db.text("RANK"), db.text("THREAD"), db.text("GPUSTREAM")), 3);
    long function = db.words(db.text("function"), 3);
    long execution = db.words(db.text("execution"), 2);
    long bytes = db.words(execution, 7);
    long time = db.words(function, 0, execution, 1);
    long metrics = db.words(db.text("GMEM (B)"), bytes, 0, 1, db.text(TIME), time, 0, 2);
    db.section(2, metrics, pack(4, 2, 1, 32, 1, 16));
    long source = db.words(0, db.text("src/app.c"));
    long library = db.words(0, db.text("/lib/libm.so"));
    long unknownLine = db.words(0, 0, context(lastId, 2, 2, 2), 0, source, 0);
    long nameless =
        db.words(48, unknownLine, context(5, 1, 0, 1), 0, db.words(0, library, 31, 0, 0));
    long line = db.words(40, nameless, context(4, 2, 2, 2), 0, source, 8);
    long loop = db.words(48, line, context(3, 6, 1, 4), 0, source, 7, library, 99);
    long main =
        db.words(64, loop, context(2, 1, 0, 1), 0, db.words(db.text("main"), 0, 0, source, 3));
    db.section(3, db.words(40, main, 1, db.text("main thread")), pack(2, 1, 1, 32));
    db.write(database.resolve("meta.db"));
  }

  private static long context(int id, int flags, int type, int words) {
    return pack(4, id, 1, flags, 1, 0, 1, type, 1, words);
  }

  /** Context 9 is an instruction that the tree leaves out, and metric 0 is not inclusive. */
  private void writeProfiles() throws IOException {
    DbWriter db = new DbWriter("prof");
    List<long[]> profiles =
        List.of(
            profile(db, 0, "1 1 99"),
            profile(db, db.words(2, pack(4, 0, 4, 0), 0, pack(4, 2, 4, 7), 7), "1 7 64"),
            profile(db, thread(db, 1), "1 1 0.3, 2 1 0.3"),
            profile(
                db,
                thread(db, 0),
                "0 1 9, 1 1 9, 2 0 5, 2 1 9, 3 1 8, 4 1 6, 5 1 4, 6 1 4, 9 1 2"));
    long all = db.words(profiles.stream().flatMapToLong(Arrays::stream).toArray());
    db.section(0, all, pack(4, profiles.size(), 1, 48));
    db.write(database.resolve("profile.db"));
  }

  private static long thread(DbWriter db, int rank) {
    return db.words(2, pack(4, 0, 4, rank), rank, pack(4, 1, 4, 0), 0);
  }

  /** Cells are context, metric and value. The summary has no identifiers. */
  private static long[] profile(DbWriter db, long identifiers, String text) {
    List<String[]> cells = Stream.of(text.split(", ")).map(cell -> cell.split(" ")).toList();
    Map<Integer, Integer> firstCells = new TreeMap<>();
    for (int i = 0; i < cells.size(); i++) {
      firstCells.putIfAbsent(Integer.valueOf(cells.get(i)[0]), i);
    }
    long values =
        db.append(
            out ->
                cells.forEach(
                    cell ->
                        out.putShort(Short.parseShort(cell[1]))
                            .putDouble(Double.parseDouble(cell[2]))));
    long contexts =
        db.append(out -> firstCells.forEach((id, cell) -> out.putInt(id).putLong(cell)));
    return new long[] {
      cells.size(), values, firstCells.size(), contexts, identifiers, identifiers == 0 ? 1 : 0
    };
  }

  @Test
  void shouldGiveEachThreadItsOwnCosts() {
    assertThat(column(database, TIME))
        .containsOnly(
            entry("0.0 main thread", 0.0),
            entry("0.0 main thread/main", 1.0),
            entry("0.0 " + LOOP, 2.0),
            entry("0.0 " + LOOP + "/app.c:8", 2.0),
            entry("0.0 " + CALLEE, 4.0),
            entry("1.0 main thread", 0.0),
            entry("1.0 main thread/main", 0.3));
    assertThat(column(database, TIME + " (inc)")).containsEntry("0.0 " + LOOP, 8.0);
    assertThat(column(database, "GMEM (B)")).containsOnly(entry("0.1 main thread", 64.0));
  }

  @Test
  void shouldKeepUnitsAndSourceLines() {
    GraphFrame frame = job(database).frame();

    assertThat(frame.defaultMetric().name()).isEqualTo(TIME + " (inc)");
    assertThat(frame.defaultMetric().info().metric().unit()).isEqualTo("sec");
    assertThat(frame.run().metadata()).containsEntry("title", "app");
    assertThat(frame.graph().node(1).annotations())
        .isEqualTo(Map.of("type", "function", "file", "src/app.c", "line", "3"));
  }

  @Test
  void shouldReadTheDatabaseFromAnyOfItsFiles() throws IOException {
    assertThat(column(database.resolve("profile.db"), TIME)).isEqualTo(column(database, TIME));
    Variants.checkGzip(database, scratch);
    assertRefusal(database, scratch.resolve("with gzip").resolve(database.getFileName()))
        .contains("2 runs");
  }

  @Test
  void shouldNameTheFileAndThePlaceOfAFault() throws IOException {
    Path profiles = database.resolve("profile.db");
    Files.write(profiles, Arrays.copyOf(Files.readAllBytes(profiles), 200));
    assertRefusal(database).contains("profile.db: byte 200: it ends without _prof.db");

    writeMeta(2);
    assertRefusal(database).containsPattern("meta.db: byte \\d+: the context 2 occurs twice");

    Files.delete(profiles);
    assertRefusal(database).contains("meta.db: no profile.db lies beside it");
  }

  @ParameterizedTest
  @ValueSource(strings = {"meta.db", "profile.db"})
  void shouldReadOrRefuseEveryMutant(String file) throws IOException {
    Mutations.checkBinary(database, database.resolve(file));
  }

  /** The summary profile, which the reader passes over, holds each context's sum over threads. */
  @Test
  void shouldAddUpToTheSummaryOfAPublicDatabase() throws IOException {
    Path cpi = Reading.reference("hpctoolkit-v4/cpi");
    ContextTree contexts;
    try (FileChannel meta = FileChannel.open(cpi.resolve("meta.db"))) {
      contexts = MetaDb.read(new DbFile(meta, "meta"), Limits.DEFAULT).contexts();
    }
    ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(cpi.resolve("profile.db")));
    file.order(ByteOrder.LITTLE_ENDIAN);
    int summary = file.getInt(file.getInt(0x18));
    int contextCount = file.getInt(summary + 0x10);
    Map<String, Double> expected = new HashMap<>();
    for (int i = 0; i < contextCount; i++) {
      int index = file.getInt(summary + 0x18) + 12 * i;
      int end = file.getInt(i + 1 < contextCount ? index + 16 : summary);
      Integer position = contexts.positionOf(file.getInt(index));
      if (position != null) {
        // Of a context's values, the inclusive one has the highest id and comes last.
        double inclusive = file.getDouble(file.getInt(summary + 8) + 10 * (end - 1) + 2);
        expected.merge(path(contexts.shape(), position), inclusive, Double::sum);
      }
    }

    GraphFrame total = job(cpi).frame(Scope.ALL.collapsed(Collapse.ALL));
    Map<String, Double> actual = column(total, TIME + " (inc)");
    assertThat(actual).hasSizeGreaterThan(100).containsOnlyKeys(expected.keySet());
    actual.forEach((path, sum) -> assertThat(sum).isCloseTo(expected.get(path), within(1e-12)));
    assertThat(column(total, TIME).values().stream().mapToDouble(own -> own).sum())
        .isCloseTo(0.325975, within(1e-9));
  }

  private static String path(Shape shape, int position) {
    String label = shape.node(position).label();
    return shape.parent(position) < 0 ? label : path(shape, shape.parent(position)) + "/" + label;
  }
}
