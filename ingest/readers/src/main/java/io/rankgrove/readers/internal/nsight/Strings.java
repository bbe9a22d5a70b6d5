package io.rankgrove.readers.internal.nsight;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.Sqlite;
import io.rankgrove.readers.internal.trace.Trace;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** The table {@code StringIds}, into which the other tables' names are keys. */
final class Strings {
  private final Map<Long, String> byId = new HashMap<>();

  Strings(Sqlite database) throws IOException {
    database.forEach(
        "StringIds", "id, value", "", row -> byId.put(row.getLong(1), row.getString(2)));
  }

  String at(ResultSet row, int column) throws SQLException {
    if (row.getObject(column) == null) {
      return Trace.UNNAMED;
    }
    String text = byId.get(row.getLong(column));
    if (text == null) {
      throw new BadInputException("StringIds has no name with the id " + row.getLong(column));
    }
    return text;
  }
}
