package io.rankgrove.readers.internal.hdf5;

import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Quantity;
import java.util.List;
import java.util.Map;

/** The names in the file that {@code --format hdf5} writes, which docs/formats.md describes. */
public final class Hdf5Layout {
  public static final String FORMAT_ATTRIBUTE = "format";
  public static final String FORMAT = "rankgrove-frame";
  public static final String VERSION_ATTRIBUTE = "version";
  public static final int VERSION = 1;

  public static final String DESCRIPTION = "description";
  public static final String STRINGS = "strings";
  public static final String COLUMNS = "columns";
  public static final String UNITS = "units";
  public static final String VALUES = "values";

  public static final String NODE_NAME = "node_name";
  public static final String NODE_LABEL = "node_label";
  public static final String NODE_PARENT = "node_parent";
  public static final String NODE_DEPTH = "node_depth";
  public static final String NODE_HASH = "node_hash";
  public static final String NODE_ROLLING_HASH = "node_rolling_hash";
  public static final String NODE_ATTRIBUTES = "node_attributes";
  public static final String NODE_ANNOTATIONS = "node_annotations";
  public static final String EDGES = "edges";

  public static final String ROW_NODE = "row_node";
  public static final String ROW_RANK = "row_rank";
  public static final String ROW_THREAD = "row_thread";

  /**
   * The JSON in {@link #DESCRIPTION}.
   *
   * @param index {@code node}, and {@code rank} and {@code thread} if the rows have them
   */
  public record Description(
      List<String> index,
      List<ColumnDescription> columns,
      Map<String, String> parameters,
      Map<String, String> metadata,
      List<String> warnings) {}

  /** What one column holds. {@link ColumnInfo} itself has properties that are derived. */
  public record ColumnDescription(Metric metric, Quantity quantity) {}

  private Hdf5Layout() {}
}
