package io.rankgrove.views.parquet;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param byRow gives null, a boolean, a number, a text, or a list of these
 */
public record TableColumn(String name, IntFunction<@Nullable Object> byRow) {}
