package io.rankgrove.readers.internal.nsight;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.time.Window;
import io.rankgrove.readers.internal.FileRanks;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Sqlite;
import io.rankgrove.readers.internal.trace.Lane;
import io.rankgrove.readers.internal.trace.Trace;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One export's capture and processes. Any of its tables may be absent. */
final class Export {
  private static final Pattern RANK_NAME = Pattern.compile("MPI Rank (\\d{1,9})");

  /** The NVTX event that names a thread. */
  private static final int THREAD_NAME = 39;

  private final Sqlite database;
  private final OptionalInt givenRank;
  private final Limits limits;
  private final Map<String, Integer> statedRanks;
  private final Map<String, String> metadata = new HashMap<>();

  private long originNs;
  private long durationNs;

  Export(Sqlite database, OptionalInt givenRank, Limits limits) throws IOException {
    this.database = database;
    this.givenRank = givenRank;
    this.limits = limits;
    statedRanks = ranksByProcess(database);
    FileRanks.checkGiven(givenRank, statedRanks.values().stream().distinct().count());
    readCapture();
  }

  static boolean isExport(Sqlite database) {
    return database.has("StringIds") || database.has("NVTX_EVENTS");
  }

  /** Older exports have no table of ranks, and name the main thread after its rank. */
  static Map<String, Integer> ranksByProcess(Sqlite database) throws IOException {
    Map<String, Integer> ranks = new HashMap<>();
    database.forEach(
        "NVTX_EVENTS",
        "globalTid, text",
        "WHERE eventType = " + THREAD_NAME,
        row -> {
          Matcher name = RANK_NAME.matcher(String.valueOf(row.getString(2)));
          if (name.matches()) {
            ranks.put(GlobalIds.process(row.getLong(1)), Integer.parseInt(name.group(1)));
          }
        });
    database.forEach(
        "MPI_RANKS",
        "globalTid, rank",
        "",
        row -> {
          long rank = Sqlite.wholeNumber(row, 2);
          if (rank < 0 || rank > Integer.MAX_VALUE) {
            throw new BadInputException("the rank " + rank + " is impossible");
          }
          ranks.put(GlobalIds.process(row.getLong(1)), (int) rank);
        });
    return ranks;
  }

  void handOver(FragmentMaker out) throws IOException {
    Trace trace = new Trace("nsec", 1, limits);
    trace.window(0, durationNs);
    Strings strings = new Strings(database);
    new RangeTables(database, originNs, strings, trace).read();
    Set<String> traced = new HashSet<>(trace.processes());
    traced.addAll(statedRanks.keySet());
    SampleTables.read(
        database, strings, process -> traced.isEmpty() || traced.contains(process), trace);
    if (trace.isEmpty()) {
      throw new BadInputException(
          "no table has kernels, copies, NVTX ranges, MPI calls or samples; profile with --trace=cuda,nvtx,mpi");
    }
    metadata.forEach(out::metadata);
    trace.handOver(ranksOf(trace.processes()), originNs, out);
  }

  /** A helper process without a rank joins the file's first. With no ranks, each is its own. */
  private Map<String, Integer> ranksOf(Set<String> found) {
    SortedSet<String> processes = new TreeSet<>(Lane.NUMBERS);
    processes.addAll(found.isEmpty() ? Set.of("") : found);
    processes.addAll(statedRanks.keySet());
    Optional<Integer> first = statedRanks.values().stream().min(Comparator.naturalOrder());
    Map<String, Integer> ranks = new HashMap<>();
    for (String process : processes) {
      int own = statedRanks.getOrDefault(process, first.orElse(ranks.size()));
      ranks.put(process, givenRank.orElse(own));
    }
    return ranks;
  }

  private void readCapture() throws IOException {
    database.forEach(
        "TARGET_INFO_SESSION_START_TIME",
        "utcEpochNs",
        "",
        row -> {
          originNs = time(row);
          metadata.put("sessionStart", Instant.EPOCH.plusNanos(originNs).toString());
        });
    database.forEach("ANALYSIS_DETAILS", "duration", "", row -> durationNs = time(row));
    database.forEach(
        "META_DATA_EXPORT",
        "name, substr(value, 1, 500)",
        "WHERE length(name) < 100 AND value IS NOT NULL LIMIT 100",
        row -> metadata.put(row.getString(1), String.valueOf(row.getString(2))));
  }

  private static long time(ResultSet row) throws SQLException {
    long ns = Sqlite.wholeNumber(row, 1);
    if (ns < 0 || ns >= Window.TIME_LIMIT_NS) {
      throw new BadInputException("the time " + ns + " ns is negative or past the limit of 2^62");
    }
    return ns;
  }
}
