package io.rankgrove.views.diff;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.diff.Change;
import io.rankgrove.model.diff.Diff;
import io.rankgrove.model.diff.Gate;
import io.rankgrove.model.diff.PathChange;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.UnitScales;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A diff for programs. Nothing is rounded. */
final class DiffRecords {
  private static final List<Map.Entry<String, Function<Change, Object>>> NUMBERS =
      List.of(
          Map.entry("base", Change::before),
          Map.entry("new", Change::after),
          Map.entry("change", Change::difference),
          Map.entry("percent", Change::percent),
          Map.entry("baseSpread", Change::beforeSpread),
          Map.entry("newSpread", Change::afterSpread));
  private static final String WITHIN_SPREAD = "withinSpread";

  private final GatedDiff comparison;
  private final Diff diff;

  DiffRecords(GatedDiff comparison) {
    this.comparison = comparison;
    diff = comparison.diff();
  }

  long estimateBytes() {
    int[] ids = comparison.rows().stream().mapToInt(PathChange::id).toArray();
    return rows().estimateBytes() + Records.pathBytes(ids, diff::parent, diff::name);
  }

  void writeJson(OutputStream out) throws IOException {
    Map<String, @Nullable Object> document = new LinkedHashMap<>();
    document.put("metric", comparison.reference().metric());
    document.put("unit", comparison.reference().unit());
    document.put(UnitScales.FIELD, UnitScales.of(Stream.of(comparison.reference().unit())));
    document.put("reduce", EnumWords.of(comparison.over()));
    document.put("baseRuns", runs(comparison.baseRuns()));
    document.put("newRuns", runs(comparison.newRuns()));
    document.put("baseMatchedPercent", diff.matchedPercentOfBase());
    document.put("newMatchedPercent", diff.matchedPercentOfNew());
    document.put("total", diff.total().map(DiffRecords::numbers).orElse(null));
    document.put("gate", comparison.gate() == null ? null : verdict(comparison.gate()));
    document.put("warnings", diff.warnings());
    document.put("pathCount", diff.changes().size());
    document.put("rows", rows());
    Records.writeJson(document, out);
  }

  private Map<String, Object> verdict(Gate gate) {
    Map<String, Object> verdict = new LinkedHashMap<>();
    verdict.put("failed", comparison.failed());
    verdict.put("failingPaths", comparison.failingPaths());
    verdict.put("totalFails", gate.failsOnTotal(diff));
    verdict.put("failAbovePercent", gate.failAbovePercent());
    verdict.put("minSharePercent", gate.minSharePercent());
    return verdict;
  }

  Records<PathChange> rows() {
    Records<PathChange> rows =
        new Records<>(comparison.rows())
            .text("path", row -> new Records.CallPath(diff.path(row.id())))
            .text("presence", row -> EnumWords.of(row.change().presence()));
    NUMBERS.forEach(
        number -> rows.real(number.getKey(), number.getValue().compose(PathChange::change)));
    rows.flag(WITHIN_SPREAD, row -> row.change().isWithinSpread());
    return rows.real("sharePercent", PathChange::sharePercent).flag("fails", comparison::fails);
  }

  private static Records<ComparedRun> runs(List<ComparedRun> runs) {
    Records<ComparedRun> records =
        new Records<>(runs)
            .field("source", run -> run.profile().source())
            .field("ranks", run -> run.profile().ranks());
    return runs.get(0).stretch() == null
        ? records
        : records
            .field("stretch", run -> Stretches.fields(requireNonNull(run.stretch())))
            .field("scale", ComparedRun::scale);
  }

  private static Map<String, Object> numbers(Change change) {
    Map<String, Object> numbers = new LinkedHashMap<>();
    NUMBERS.forEach(number -> numbers.put(number.getKey(), number.getValue().apply(change)));
    numbers.put(WITHIN_SPREAD, change.isWithinSpread());
    return numbers;
  }
}
