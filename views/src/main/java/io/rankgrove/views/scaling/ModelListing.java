package io.rankgrove.views.scaling;

import io.rankgrove.model.Wording;
import io.rankgrove.model.internal.tree.NamePaths;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.model.scaling.internal.Analysis;
import io.rankgrove.model.scaling.internal.Experiment;
import io.rankgrove.model.scaling.internal.Finding;
import io.rankgrove.model.scaling.internal.Findings;
import io.rankgrove.model.scaling.internal.Series;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.TextTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Findings with how they were made and which to list.
 *
 * @param scaling null for Extra-P's files, whose values come without threads
 * @param rows the first few of each metric
 */
record ModelListing(
    Analysis analysis,
    @Nullable Scaling scaling,
    Findings findings,
    List<Finding> rows,
    Wording wording) {
  static ModelListing of(
      Analysis analysis, @Nullable Scaling scaling, Findings findings, int top, Wording wording) {
    Map<Series.Subject, Integer> counts = new HashMap<>();
    List<Finding> rows = new ArrayList<>();
    for (Finding finding : findings.ranked()) {
      if (counts.merge(finding.series().metric(), 1, Integer::sum) <= top) {
        rows.add(finding);
      }
    }
    return new ModelListing(analysis, scaling, findings, rows, wording);
  }

  List<String> warnings() {
    return wording.spell(findings.warnings());
  }

  Experiment experiment() {
    return findings.experiment();
  }

  List<String> path(Finding row) {
    return experiment().path(row.series());
  }

  /** The path as Extra-P writes it. */
  String callPath(Finding row) {
    return String.join("->", path(row));
  }

  /** With four significant digits. */
  String formula(Finding row) {
    return row.model().formula(experiment().parameters(), TextTable::number);
  }

  String growth(Finding row) {
    return row.growth().describe(experiment().parameters());
  }

  /** About how long the rows' paths are when written out. */
  long pathBytes() {
    NamePaths paths = experiment().paths();
    int[] ids = rows.stream().mapToInt(row -> row.series().path()).toArray();
    return Records.pathBytes(ids, paths::parent, paths::name);
  }
}
