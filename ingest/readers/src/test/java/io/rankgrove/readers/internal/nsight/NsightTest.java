package io.rankgrove.readers.internal.nsight;

import static io.rankgrove.readers.Reading.assertRefusal;
import static io.rankgrove.readers.Reading.column;
import static io.rankgrove.readers.Reading.job;
import static io.rankgrove.readers.Reading.rangeTexts;
import static io.rankgrove.readers.Reading.ranges;
import static io.rankgrove.readers.Reading.warning;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Window;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NsightTest {
  private static final long START_NS = 1_700_000_000_000_000_000L;

  /** Process 5, whose main thread is 5 as well, is rank 3. */
  private static final String EXPORT =
      """
      PRAGMA page_size = 512; PRAGMA synchronous = OFF;
      CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value);
      INSERT INTO StringIds VALUES (1, 'saxpy(int)'), (2, 'MPI_Waitall'), (3, 'cudaLaunchKernel'), (4, 'step');
      CREATE TABLE TARGET_INFO_SESSION_START_TIME (utcEpochNs);
      INSERT INTO TARGET_INFO_SESSION_START_TIME VALUES (1700000000000000000);
      CREATE TABLE ANALYSIS_DETAILS (duration);
      INSERT INTO ANALYSIS_DETAILS VALUES (1000);
      CREATE TABLE MPI_RANKS (globalTid, rank);
      INSERT INTO MPI_RANKS VALUES (5 << 24 | 5, 3);
      CREATE TABLE NVTX_EVENTS (start, end, eventType, text, textId, globalTid, domainId);
      INSERT INTO NVTX_EVENTS VALUES (100, 400, 59, NULL, 4, 5 << 24 | 5, 0),
        (150, NULL, 34, 'a mark', NULL, 5 << 24 | 5, 0), (10, 30, 59, 'load', NULL, 5 << 24 | 2, 0);
      CREATE TABLE MPI_START_WAIT_EVENTS (start, end, globalTid, textId, requestHandle);
      INSERT INTO MPI_START_WAIT_EVENTS VALUES (300, 380, 5 << 24 | 5, 2, 1), (300, 380, 5 << 24 | 5, 2, 2);
      CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, nameId);
      INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES (110, 120, 5 << 24 | 5, 3);
      CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start, end, deviceId, streamId, globalPid, demangledName);
      INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (130, 200, 0, 13, 5 << 24, 1), (210, 250, 0, 13, 5 << 24, 1);
      CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start, end, deviceId, streamId, globalPid, copyKind);
      INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (260, 290, 0, 7, 5 << 24, 2);
      """;

  private static final String SECOND_PROCESS =
      "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES (1, 9, 1, 7, 4 << 24, 1);";

  @TempDir Path directory;

  private Path write(String name, String changes) throws IOException, SQLException {
    Path file = directory.resolve(name);
    Files.deleteIfExists(file);
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file.toUri());
        Statement statement = database.createStatement()) {
      statement.executeUpdate(EXPORT + changes);
    }
    return file;
  }

  private Path export(String changes) throws IOException, SQLException {
    return write("a report?.sqlite", changes);
  }

  @Test
  void shouldGiveRangesAndTrees() throws Exception {
    Path file = export("");

    assertThat(rangeTexts(file, START_NS))
        .containsExactlyInAnyOrder(
            "3.0 nvtx step 100-400",
            "3.0 cuda_runtime cudaLaunchKernel 110-120",
            "3.0 mpi MPI_Waitall 300-380",
            "3.1 nvtx load 10-30",
            "3.2 memcpy@device 0 stream 7 Memcpy DtoH 260-290",
            "3.3 kernel@device 0 stream 13 saxpy(int) 130-200",
            "3.3 kernel@device 0 stream 13 saxpy(int) 210-250");
    assertThat(ranges(file))
        .extracting(TimeRanges::window)
        .containsOnly(new Window(START_NS, START_NS + 1000));
    assertThat(column(file, "time"))
        .hasSize(6)
        .contains(
            entry("3.0 step", 210.0),
            entry("3.0 step/MPI_Waitall", 80.0),
            entry("3.3 saxpy(int)", 110.0));
    assertThat(job(file).frame().run().metadata())
        .containsEntry("sessionStart", "2023-11-14T22:13:20Z");
  }

  @Test
  void shouldFindMpiAmongTheNvtxRangesOfAnOlderExport() throws Exception {
    Path file =
        export(
            """
            DROP TABLE MPI_RANKS;
            INSERT INTO NVTX_EVENTS VALUES (1, NULL, 75, 'MPI', NULL, 5 << 24 | 5, 1),
              (2, NULL, 39, 'MPI Rank 8', NULL, 5 << 24 | 5, 0),
              (900, NULL, 59, 'MPI_Finalize', NULL, 5 << 24 | 5, 1);
            """);

    assertThat(rangeTexts(file, START_NS))
        .contains("8.0 mpi MPI_Finalize 900-1000", "8.0 nvtx step 100-400");
  }

  @Test
  void shouldMakeRanksOfProcesses() throws Exception {
    Path ranked = export(SECOND_PROCESS + "INSERT INTO MPI_RANKS VALUES (4 << 24 | 4, 6);");
    assertThat(column(ranked, "time")).containsKeys("6.0 saxpy(int)", "3.0 step");

    Path unranked = export(SECOND_PROCESS + "DROP TABLE MPI_RANKS;");
    assertThat(column(unranked, "time")).containsKeys("0.0 saxpy(int)", "1.0 step");

    Path named = write("report.rank2.sqlite", SECOND_PROCESS + "DROP TABLE MPI_RANKS;");
    assertThat(ranges(named)).extracting(TimeRanges::rank).containsOnly(2);
  }

  @Test
  void shouldReadFilesOfDifferentRanksAsOneRun() throws Exception {
    write("a.sqlite", "");
    write("b.sqlite", "UPDATE MPI_RANKS SET rank = 0;");

    assertThat(column(directory, "time")).containsKeys("0.0 step", "3.0 step");
  }

  @Test
  void shouldReadTimesThatWereShiftedToTheEpoch() throws Exception {
    String shift = "UPDATE NVTX_EVENTS SET start = start + %1$s, end = end + %1$s;";

    assertThat(rangeTexts(export(shift.formatted(START_NS)), START_NS))
        .contains("3.0 nvtx step 100-400");
  }

  @Test
  void shouldKeepStartAndEndRangesOutOfTheCallStack() throws Exception {
    Path file =
        export(
            """
            INSERT INTO NVTX_EVENTS VALUES (105, 900, 60, 'prefetch', NULL, 5 << 24 | 5, 0),
              (200, 300, 60, 'upload', NULL, 5 << 24 | 5, 0);
            """);

    assertThat(column(file, "time (inc)"))
        .contains(
            entry("3.0 step/MPI_Waitall", 80.0),
            entry("3.4 prefetch", 795.0),
            entry("3.4 upload", 100.0));
    assertThat(rangeTexts(file, START_NS)).contains("3.4 nvtx@asynchronous prefetch 105-900");
  }

  @Test
  void shouldLetNoKernelCallAnother() throws Exception {
    Path file = export("UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET end = 600 WHERE rowid = 1;");

    assertThat(column(file, "time")).hasSize(6).containsEntry("3.3 saxpy(int)", 510.0);
  }

  @Test
  void shouldReadSamplesAndCountWhatItLeavesOut() throws Exception {
    Path file =
        export(
            """
            UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET end = 205 WHERE rowid = 2;
            INSERT INTO StringIds VALUES (5, 'main'), (6, '/opt/app'), (7, '0x7f3c0a1b2740');
            CREATE TABLE OSRT_API (start, end);
            INSERT INTO OSRT_API VALUES (1, 2), (3, 4);
            CREATE TABLE COMPOSITE_EVENTS (id, globalTid, cpuCycles);
            INSERT INTO COMPOSITE_EVENTS VALUES (1, 5 << 24 | 5, 1), (2, 5 << 24 | 5, 1),
              (3, 5 << 24 | 5, 0), (4, 2 << 24 | 2, 1), (5, 5 << 24 | 5, 1);
            CREATE TABLE SAMPLING_CALLCHAINS (id, symbol, module, stackDepth);
            INSERT INTO SAMPLING_CALLCHAINS VALUES (1, 7, 6, 0), (1, 5, 6, 1), (2, 5, 6, 0), (3, 5, 6, 0);
            """);

    assertThat(column(file, "samples"))
        .contains(
            entry("3.0 main", 1.0), entry("3.0 main/[app]", 1.0), entry("3.0 [no stack]", 1.0));
    assertThat(warning(file))
        .contains(
            "end before they start are left out: 1 (first 'saxpy(int)'",
            "ranges of OSRT_API are left out: 2",
            "samples of processes without ranges are left out: 1");
  }

  @Test
  void shouldRefuseABadRowWithItsPlace() throws Exception {
    String change = "UPDATE CUPTI_ACTIVITY_KIND_KERNEL SET %s WHERE rowid = 2;";
    String place = "?.sqlite: table CUPTI_ACTIVITY_KIND_KERNEL, row 2: ";

    assertRefusal(export(change.formatted("start = 'soon'")))
        .endsWith(place + "'start' must be a whole number, not soon");
    assertRefusal(export(change.formatted("demangledName = 9")))
        .endsWith(place + "StringIds has no name with the id 9");
    assertRefusal(export("ALTER TABLE NVTX_EVENTS DROP COLUMN domainId;"))
        .endsWith("table NVTX_EVENTS: no such column: domainId");

    Path file = export("");
    assertRefusal(Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 2000)))
        .contains("the list of tables", "cut short or corrupt");
  }

  @Test
  void shouldRunNothingFromTheFile() throws Exception {
    String view =
        "CREATE VIEW MPI_P2P_EVENTS AS SELECT 1 AS start, 2 AS end, 5 AS globalTid, 2 AS textId;";
    assertThat(rangeTexts(export(view), START_NS)).hasSize(7);

    assertRefusal(export("CREATE TABLE MPI_P2P_EVENTS (start, end AS (start + 1));"))
        .contains("the column end is computed");
  }

  @Test
  void shouldLeaveTheFileAsItIs() throws Exception {
    Path file = export("PRAGMA journal_mode = WAL;");
    byte[] before = Files.readAllBytes(file);

    assertThat(ranges(file)).isNotEmpty();
    assertThat(directory.toFile().list()).hasSize(1);
    assertThat(file).hasBinaryContent(before);
    Variants.checkGzip(file, directory);
  }

  @Test
  void shouldReadOrRefuseEveryMutant() throws Exception {
    Mutations.checkBinary(export(""));
  }
}
