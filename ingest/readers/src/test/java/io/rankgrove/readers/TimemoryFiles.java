package io.rankgrove.readers;

import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.model.frame.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Small timemory files for tests. Their JSON is typed with single quotes. */
final class TimemoryFiles {
  static final Path EXAMPLES = Path.of(System.getProperty("rankgrove.home"), "examples/timemory");
  static final Path PER_THREAD = EXAMPLES.resolve("ranks_threads/per_thread/wall.json");
  static final Path COLLAPSED = EXAMPLES.resolve("ranks_threads/collapsed/wall.json");
  static final Path TREE = EXAMPLES.resolve("ranks_threads/per_rank/wall.tree.json");
  static final String WALL =
      "'type':'wall','unit_value':1000000000,'unit_repr':'sec','num_ranks':4";
  static final String TIME = "wall_clock (inc)";

  private TimemoryFiles() {}

  static Path write(Path file, String json) throws IOException {
    return Files.writeString(file, json.replace('\'', '"'));
  }

  static String document(String... components) {
    return "{'timemory':{" + String.join(",", components) + "}}";
  }

  static String flat(String key, String header, String... ranks) {
    return "'" + key + "':{" + header + ",'ranks':[" + String.join(",", ranks) + "]}";
  }

  static String wall(String... ranks) {
    return document(flat("wall_clock", WALL, ranks));
  }

  static String rank(int rank, String... records) {
    return "{'rank':" + rank + ",'graph':[" + String.join(",", records) + "]}";
  }

  static String flatRecord(String prefix, int depth, long hash, long rollingHash, String entry) {
    return String.format(
        Locale.ROOT,
        "{'hash':%d,'prefix':'%s','depth':%d,'entry':{%s},'rolling_hash':%d}",
        hash,
        prefix,
        depth,
        entry,
        rollingHash);
  }

  static String mainRecord(String tags, String entry) {
    return flatRecord(tags + ">>> main", 0, 1, 1, entry);
  }

  /** The entry of one call. */
  static String seconds(int seconds) {
    return "'laps':1,'value':"
        + seconds
        + "000000000,'accum':"
        + seconds
        + "000000000,'repr_data':"
        + seconds;
  }

  /** A tree node whose list of children is still open. */
  static String openNode(String label, int depth, long hash, String entry) {
    return String.format(
        Locale.ROOT,
        "{'node':{'hash':%d,'prefix':'%s','tid':[0],'depth':%d,'inclusive':{'entry':{%s}}},'children':[",
        hash,
        label,
        depth,
        entry);
  }

  static Profiles open(Path... paths) {
    return Profiles.open(List.of(paths), ReadOptions.DEFAULT);
  }

  static GraphFrame frame(Path... paths) {
    return open(paths).merge().frame();
  }

  static GraphFrame collapsed(Path... paths) {
    return open(paths).merge().frame(Scope.ALL.collapsed(Collapse.ALL));
  }

  /** A column's numbers under keys such as "0.1 main/work", or "main/work" once collapsed. */
  static Map<String, Double> values(GraphFrame frame, String columnName) {
    Map<String, Double> values = new TreeMap<>();
    Column column = frame.column(columnName);
    Rows rows = frame.rows();
    for (int i = 0; i < rows.locations().size(); i++) {
      Location at = rows.locations().get(i);
      String place = at.equals(Location.EVERYWHERE) ? "" : at.rank() + "." + at.thread() + " ";
      for (int row = rows.start(i); row < rows.end(i); row++) {
        if (!Double.isNaN(column.get(row))) {
          String path = String.join("/", frame.graph().path(rows.node(row)));
          values.merge(place + path, column.get(row), Double::sum);
        }
      }
    }
    return values;
  }
}
