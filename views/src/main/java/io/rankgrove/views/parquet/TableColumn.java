package io.rankgrove.views.parquet;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param type what it has even if all values are null, so that files of one kind have one schema
 * @param byRow gives null, a boolean, a number, a text, or a list of these
 */
public record TableColumn(
    String name, ParquetType type, boolean holdsLists, IntFunction<@Nullable Object> byRow) {
  public TableColumn(String name, ParquetType type, IntFunction<@Nullable Object> byRow) {
    this(name, type, false, byRow);
  }
}
