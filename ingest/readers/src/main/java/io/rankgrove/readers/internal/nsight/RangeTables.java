package io.rankgrove.readers.internal.nsight;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.Sqlite;
import io.rankgrove.readers.internal.trace.Lane;
import io.rankgrove.readers.internal.trace.RankTrace;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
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

  private static final int NVTX_DOMAIN = 75;

  /** No capture lasts three years: {@code --ts-normalize} made such a time count from the epoch. */
  private static final long LONGEST_CAPTURE_NS = 100_000_000_000_000_000L;

  private final Sqlite database;
  private final long originNs;
  private final LongFunction<RankTrace> traceOfProcess;
  private final Map<Long, String> strings = new HashMap<>();

  @FunctionalInterface
  private interface Naming {
    String of(ResultSet row) throws SQLException;
  }

  RangeTables(Sqlite database, long originNs, LongFunction<RankTrace> traceOfProcess) {
    this.database = database;
    this.originNs = originNs;
    this.traceOfProcess = traceOfProcess;
  }

  /** Of two equal ranges the one read first is the caller, so the outer kinds come first. */
  void read() throws IOException {
    database.forEach(
        "StringIds", "id, value", "", row -> strings.put(row.getLong(1), row.getString(2)));
    readNvtx();
    for (String table : MPI_TABLES) {
      // A call has a row for each of its requests or messages.
      readCalls(table, "textId", "GROUP BY 1, 2, 3, 4", "mpi");
    }
    readCalls("CUPTI_ACTIVITY_KIND_RUNTIME", "nameId", "", "cuda_runtime");
    readStreams("GRAPH_TRACE", "0", "kernel", row -> "CUDA graph");
    readStreams("KERNEL", "demangledName", "kernel", row -> string(row, 4));
    readStreams("MEMCPY", "copyKind", "memcpy", row -> copyName(row.getInt(4)));
    readStreams("MEMSET", "0", "memset", row -> "Memset");
  }

  /** Older exports have MPI calls as ranges of a domain named MPI. */
  private void readNvtx() throws IOException {
    record Domain(long process, long id) {}
    Set<Domain> mpi = new HashSet<>();
    String columns = "start, end, globalTid, textId, text, domainId";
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
          add(row, GlobalIds.thread(id), isMpi ? "mpi" : "nvtx", nvtxText(row));
        });
  }

  private void readCalls(String table, String name, String clauses, String category)
      throws IOException {
    database.forEach(
        table,
        "start, end, globalTid, " + name,
        clauses,
        row -> add(row, GlobalIds.thread(row.getLong(3)), category, string(row, 4)));
  }

  private void readStreams(String kind, String name, String category, Naming naming)
      throws IOException {
    database.forEach(
        "CUPTI_ACTIVITY_KIND_" + kind,
        "start, end, globalPid, " + name + ", deviceId, streamId",
        "",
        row -> {
          String process = Long.toString(GlobalIds.process(row.getLong(3)));
          Lane lane = Lane.ofStream(process, "" + row.getLong(5), "" + row.getLong(6));
          add(row, lane, category, naming.of(row));
        });
  }

  private void add(ResultSet row, Lane lane, String category, String name) throws SQLException {
    RankTrace trace = traceOfProcess.apply(GlobalIds.process(row.getLong(3)));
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
    return text == null ? string(row, 4) : text;
  }

  private String string(ResultSet row, int column) throws SQLException {
    if (row.getObject(column) == null) {
      return RankTrace.UNNAMED;
    }
    String text = strings.get(row.getLong(column));
    if (text == null) {
      throw new BadInputException("StringIds has no name with the id " + row.getLong(column));
    }
    return text;
  }

  private static String copyName(int kind) {
    return COPIES.get(kind >= 0 && kind < COPIES.size() ? kind : 0);
  }
}
