package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a frame's columns by the names that users type. */
final class ColumnNames {
  private final List<Column> columns;
  private final Map<String, Column> exact = new HashMap<>();

  ColumnNames(List<Column> columns) {
    this.columns = columns;
    columns.forEach(column -> exact.putIfAbsent(column.name(), column));
  }

  @Nullable Column exactly(String name) {
    return exact.get(name);
  }

  /** The one column that the name can mean, whatever its letter case, spaces and suffix. */
  @Nullable Column loosely(String name) {
    Column column = exact.get(name);
    if (column != null) {
      return column;
    }
    String wanted = folded(name);
    List<Column> close =
        columns.stream()
            .filter(
                c ->
                    wanted.equals(folded(c.name())) || wanted.equals(folded(c.info().spelledOut())))
            .toList();
    return close.size() == 1 ? close.get(0) : null;
  }

  BadInputException unknown(String name, Collection<String> otherNames) {
    String known =
        Stream.concat(columns.stream().map(Column::name), otherNames.stream())
            .distinct()
            .collect(Collectors.joining(", "));
    return new BadInputException(
        "no metric is named '"
            + name
            + (known.isEmpty() ? "'; the frame has none" : "'; the known ones are: " + known));
  }

  private static String folded(String name) {
    return name.replace(" ", "").toLowerCase(Locale.ROOT);
  }
}
