package io.rankgrove.testing;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;

/** Writes a database as Spot does through Sina, with a run for each slowest time. */
public final class SpotDatabase {
  private static final String TIME = "#inclusive#sum#time.duration";

  private SpotDatabase() {}

  /** The runs are those of {@link Cali#spot}, named {@code run0} and so on. */
  public static Path write(Path file, double... slowest) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = database.createStatement()) {
      statement.execute("PRAGMA page_size = 512");
      statement.execute("PRAGMA synchronous = OFF");
      statement.execute(
          "CREATE TABLE \"Record\" (id VARCHAR(255) PRIMARY KEY, type VARCHAR(255), raw TEXT)");
      statement.execute(
          "CREATE TABLE \"ScalarData\" (id VARCHAR(255), name VARCHAR(255), value REAL)");
      for (String alias :
          List.of("Min time/rank", "Avg time/rank", "Max time/rank", "Total time")) {
        String operator = alias.substring(0, 3).toLowerCase(Locale.ROOT).replace("tot", "sum");
        insert(
            statement,
            operator + TIME,
            "caliper_metric_attribute",
            "{`data`:{`attribute.alias`:{`value`:`%s`},`attribute.unit`:{`value`:`sec`}}}"
                .formatted(alias));
      }
      for (int run = 0; run < slowest.length; run++) {
        double max = slowest[run];
        insert(
            statement,
            "it''s " + run,
            "run",
            "{`data`:{`jobsize`:{`value`:4},`problem_size`:{`value`:%d}},`files`:{`/runs/run%d.cali`:{}},`user_defined`:{`regionprofile`:[%s,%s,%s,%s]}}"
                .formatted(
                    10 * (run + 1),
                    run,
                    region("", 1, 1, 1, 4),
                    region("main", 20, 20, 20, 80),
                    region("main/solve", 2, (6 + max) / 4, max, 6 + max),
                    region("main/write", 1, 2, 3, 4)));
      }
    }
    return file;
  }

  private static String region(String path, double min, double mean, double max, double sum) {
    return "{`path`:`%s`,`min@`:%s,`avg@`:%s,`max@`:`%s`,`sum@`:%s}"
        .formatted(path, min, mean, max, sum)
        .replace("@", TIME);
  }

  private static void insert(Statement statement, String id, String type, String raw)
      throws SQLException {
    statement.execute(
        "INSERT INTO Record VALUES ('%s', '%s', '%s')".formatted(id, type, raw.replace('`', '"')));
  }
}
