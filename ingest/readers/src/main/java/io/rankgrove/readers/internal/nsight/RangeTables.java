package io.rankgrove.readers.internal.nsight;

import io.rankgrove.readers.internal.Sqlite;
import io.rankgrove.readers.internal.trace.Lane;
import io.rankgrove.readers.internal.trace.Trace;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the tables that hold time ranges. Each query starts with the start, end and global id. */
final class RangeTables {
  /** By {@code copyKind}, as PyTorch's traces name them. */
  private static final List<String> COPIES =
      Stream.of(
              "",
              " HtoD",
              " DtoH",
              " HtoA",
              " AtoH",
              " AtoA",
              " AtoD",
              " DtoA",
              " DtoD",
              " HtoH",
              " PtoP",
              " HtoD (unified)",
              " DtoH (unified)",
              " DtoD (unified)")
          .map(direction -> "Memcpy" + direction)
          .toList();

  private static final List<String> MPI_TABLES =
      List.of(
          "MPI_P2P_EVENTS", "MPI_COLLECTIVES_EVENTS", "MPI_START_WAIT_EVENTS", "MPI_OTHER_EVENTS");

  /** Push and pop, start and end, and the same two from NVTX text files. */
  private static final String NVTX_RANGES = "59, 60, 70, 71";

  /** These may end on any thread, and need not nest. */
  private static final Set<Integer> START_AND_END = Set.of(60, 71);

  private static final int NVTX_DOMAIN = 75;

  /** No capture lasts three years: {@code --ts-normalize} made such a time count from the epoch. */
  private static final long LONGEST_CAPTURE_NS = 100_000_000_000_000_000L;

  private final Sqlite database;
  private final long originNs;
  private final Strings strings;
  private final Trace trace;
  private final Set<String> tablesRead = new HashSet<>();

  @FunctionalInterface
  private interface Naming {
    String of(ResultSet row) throws SQLException;
  }

  RangeTables(Sqlite database, long originNs, Strings strings, Trace trace) {
    this.database = database;
    this.originNs = originNs;
    this.strings = strings;
    this.trace = trace;
  }

  /** Of two equal ranges the one read first is the caller, so the outer kinds come first. */
  void read() throws IOException {
    readNvtx();
    for (String table : MPI_TABLES) {
      // A call has a row for each of its requests or messages.
      readCalls(table, "textId", "GROUP BY 1, 2, 3, 4", "mpi");
    }
    readCalls("CUPTI_ACTIVITY_KIND_RUNTIME", "nameId", "", "cuda_runtime");
    readStreams("GRAPH_TRACE", "0", "kernel", row -> "CUDA graph");
    readStreams("KERNEL", "demangledName", "kernel", row -> strings.at(row, 4));
    readStreams("MEMCPY", "copyKind", "memcpy", row -> copyName(row.getInt(4)));
    readStreams("MEMSET", "0", "memset", row -> "Memset");
    for (String table : database.tablesWith("start", "end")) {
      if (!tablesRead.contains(table)) {
        database.forEach(
            table,
            "count(*)",
            "WHERE end > start",
            row -> trace.leftOut().count("ranges of " + table + " are left out", row.getLong(1)));
      }
    }
  }

  /** Older exports have MPI calls as ranges of a domain named MPI. */
  private void readNvtx() throws IOException {
    record Domain(String process, long id) {}
    Set<Domain> mpi = new HashSet<>();
    String columns = "start, end, globalTid, textId, text, domainId, eventType";
    tablesRead.add("NVTX_EVENTS");
    database.forEach(
        "NVTX_EVENTS",
        columns,
        "WHERE eventType = " + NVTX_DOMAIN,
        row -> {
          if (nvtxText(row).equals("MPI")) {
            mpi.add(new Domain(GlobalIds.process(row.getLong(3)), row.getLong(6)));
          }
        });
    database.forEach(
        "NVTX_EVENTS",
        columns,
        "WHERE eventType IN (" + NVTX_RANGES + ")",
        row -> {
          long id = row.getLong(3);
          boolean isMpi = mpi.contains(new Domain(GlobalIds.process(id), row.getLong(6)));
          Lane lane =
              START_AND_END.contains(row.getInt(7)) && !isMpi
                  ? Lane.asynchronous(GlobalIds.process(id))
                  : GlobalIds.thread(id);
          add(row, lane, isMpi ? "mpi" : "nvtx", nvtxText(row));
        });
  }

  private void readCalls(String table, String name, String clauses, String category)
      throws IOException {
    tablesRead.add(table);
    database.forEach(
        table,
        "start, end, globalTid, " + name,
        clauses,
        row -> add(row, GlobalIds.thread(row.getLong(3)), category, strings.at(row, 4)));
  }

  private void readStreams(String kind, String name, String category, Naming naming)
      throws IOException {
    String table = "CUPTI_ACTIVITY_KIND_" + kind;
    tablesRead.add(table);
    database.forEach(
        table,
        "start, end, globalPid, " + name + ", deviceId, streamId",
        "",
        row -> {
          String process = GlobalIds.process(row.getLong(3));
          Lane lane = Lane.ofStream(process, "" + row.getLong(5), "" + row.getLong(6));
          add(row, lane, category, naming.of(row));
        });
  }

  private void add(ResultSet row, Lane lane, String category, String name) throws SQLException {
    if (row.getObject(2) == null) {
      trace.addUnfinished(lane, category, name, time(row, 1));
    } else {
      trace.add(lane, category, name, time(row, 1), time(row, 2));
    }
  }

  private long time(ResultSet row, int column) throws SQLException {
    long ns = Sqlite.wholeNumber(row, column);
    return ns > LONGEST_CAPTURE_NS ? ns - originNs : ns;
  }

  private String nvtxText(ResultSet row) throws SQLException {
    String text = row.getString(5);
    return text == null ? strings.at(row, 4) : text;
  }

  private static String copyName(int kind) {
    return COPIES.get(kind >= 0 && kind < COPIES.size() ? kind : 0);
  }
}
