package io.rankgrove.readers.internal;

import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.sqlite.SQLiteConfig;

/**
 * A SQLite file, which is never written, locked or journalled. Only its stored tables can be seen,
 * because a view or a virtual table would run what the file says.
 */
public final class Sqlite implements AutoCloseable {
  private final Connection connection;
  private final Set<String> tables = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** Reads an open database. */
  @FunctionalInterface
  public interface Reader<T> {
    T read(Sqlite database) throws IOException;
  }

  /** Takes one row of a query. */
  @FunctionalInterface
  public interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

  private Sqlite(Path file) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    connection = config.createConnection("jdbc:sqlite:" + file.toUri() + "?immutable=1");
  }

  public static boolean isDatabase(Input input) {
    return input.head().hasMagic(0, "SQLite format 3\0");
  }

  public static <T> T read(Input input, Reader<T> reader) throws IOException {
    try (DecompressedFile file = input.unpacked();
        Sqlite database = new Sqlite(file.path())) {
      database.listTables();
      return reader.read(database);
    } catch (SQLException e) {
      throw problem("the list of tables", e);
    }
  }

  public boolean has(String table) {
    return tables.contains(table);
  }

  /** The tables that have these columns, and names in capitals which need no quoting. */
  public List<String> tablesWith(String... columns) throws IOException {
    List<String> found = new ArrayList<>();
    String query =
        "SELECT count(*) FROM pragma_table_xinfo('%s') WHERE hidden = 0 AND name IN ('%s')";
    for (String table : tables.stream().filter(name -> name.matches("[A-Z][A-Z0-9_]*")).toList()) {
      try (Statement statement = connection.createStatement();
          ResultSet count =
              statement.executeQuery(query.formatted(table, String.join("', '", columns)))) {
        if (count.next() && count.getInt(1) == columns.length) {
          found.add(table);
        }
      } catch (SQLException e) {
        throw problem("table " + table, e);
      }
    }
    return found;
  }

  /**
   * Runs {@code SELECT columns FROM table clauses}, unless there is no such table. Errors from the
   * reader are prefixed with the row's number.
   */
  public void forEach(String table, String columns, String clauses, RowReader reader)
      throws IOException {
    if (!has(table)) {
      return;
    }
    String place = "table " + table;
    try (Statement statement = connection.createStatement()) {
      try (ResultSet computed =
          statement.executeQuery(
              "SELECT name FROM pragma_table_xinfo('" + table + "') WHERE hidden = 2")) {
        if (computed.next()) {
          throw new BadInputException(
              place + ": the column " + computed.getString(1) + " is computed, not stored");
        }
      }
      try (ResultSet row =
          statement.executeQuery("SELECT " + columns + ", rowid FROM " + table + " " + clauses)) {
        while (row.next()) {
          try {
            reader.read(row);
          } catch (BadInputException e) {
            long number = row.getLong(row.getMetaData().getColumnCount());
            throw ReadErrors.at(place + ", row " + number, e);
          }
        }
      }
    } catch (SQLException e) {
      throw problem(place, e);
    }
  }

  /** Refuses text, fractions and null, which the driver would turn into a number. */
  public static long wholeNumber(ResultSet row, int column) throws SQLException {
    Object value = row.getObject(column);
    if (value instanceof Integer || value instanceof Long) {
      return ((Number) value).longValue();
    }
    throw new BadInputException(
        "'%s' must be a whole number, not %.40s"
            .formatted(row.getMetaData().getColumnName(column), row.getString(column)));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private void listTables() throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet names =
            statement.executeQuery(
                "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0")) {
      while (names.next()) {
        tables.add(String.valueOf(names.getString(1)));
      }
    }
  }

  /** The driver puts SQLite's own words last, in brackets. */
  private static IOException problem(String place, SQLException e) {
    String cause =
        String.valueOf(e.getMessage()).replaceFirst("(?s)^\\[\\w+\\].*?\\((.*)\\)$", "$1");
    return new IOException(
        place + ": " + cause + (cause.contains("malformed") ? "; it is cut short or corrupt" : ""),
        e);
  }
}
