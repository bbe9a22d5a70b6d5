package io.rankgrove.model.internal.assemble;

import io.rankgrove.model.internal.tree.ToolStatistics;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The column that a view is about.
 *
 * @param exclusive its exclusive form, which may be itself; null if there is none that adds up
 * @param inclusive likewise
 */
public record MetricChoice(
    Measure chosen,
    @Nullable Measure exclusive,
    @Nullable Measure inclusive,
    List<String> warnings) {
  /**
   * The profiler's summary of the chosen column, or failing that of its inclusive form if that will
   * do.
   */
  public Map<ToolStatistics.Role, String> summaryIn(ToolStatistics statistics, boolean eitherForm) {
    Map<ToolStatistics.Role, String> own = statistics.summaryOf(chosen.info().name());
    return own.isEmpty() && eitherForm && inclusive != null
        ? statistics.summaryOf(inclusive.info().name())
        : own;
  }
}
