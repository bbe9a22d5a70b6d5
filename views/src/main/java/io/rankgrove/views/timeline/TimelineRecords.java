package io.rankgrove.views.timeline;

import io.rankgrove.model.internal.timeline.Timeline;
import io.rankgrove.model.internal.timeline.Timeline.RankSummary;
import io.rankgrove.model.internal.timeline.Timeline.Row;
import io.rankgrove.model.internal.timeline.Timeline.United;
import io.rankgrove.model.internal.timeline.TimelineQuery.Content;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.ReportFormat;
import java.math.BigDecimal;
import java.util.AbstractList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntFunction;

/** A timeline as JSON or CSV. Long lists are computed on access, so they take no memory. */
record TimelineRecords(Timeline timeline, List<String> warnings, Content content) {
  private static final int NUMBER_BYTES = 20;

  private record Cell(Row row, int bin) {}

  private record Range(United of, int index) {
    long startNs() {
      return of.set().startNs(index) - of.zeroNs();
    }

    long endNs() {
      return of.set().endNs(index) - of.zeroNs();
    }
  }

  Answer report(ReportFormat format) {
    if (format.isFlat()) {
      Records<?> rows =
          switch (content) {
            case COVERAGE, LOAD -> cells();
            case RANGES -> ranges();
            case NONE -> summary();
          };
      return rows.report(format, Map.of(), warnings, 0);
    }
    long numbers =
        (long) timeline.rows().size() * timeline.binCount()
            + 2 * timeline.ranges().stream().mapToLong(united -> united.set().size()).sum();
    return Answer.of(
        format.contentType,
        numbers * NUMBER_BYTES + summary().estimateBytes(),
        List.of(),
        out -> Records.writeJson(document(), out));
  }

  private Map<String, Object> document() {
    Map<String, Object> document = new LinkedHashMap<>();
    if (timeline.live()) {
      document.put("job", timeline.status().job());
      document.put("state", timeline.status().state().word());
      document.put("ageMs", timeline.status().ageMs());
    }
    document.put("originNs", timeline.originNs());
    document.put("startNs", timeline.startNs());
    document.put("endNs", timeline.endNs());
    document.put("resolutionNs", timeline.resolutionNs());
    document.put("warnings", warnings);
    document.put("categories", timeline.categories());
    if (content == Content.RANGES) {
      document.put("rows", unions());
    } else if (content != Content.NONE) {
      document.put("measure", EnumWords.of(content));
      document.put("binWidthNs", timeline.binWidthNs());
      document.put("binCount", timeline.binCount());
      document.put("rows", rows());
    }
    document.put("summary", summary());
    return document;
  }

  private Records<Row> rows() {
    Records<Row> rows = new Records<>(timeline.rows()).field("rank", Row::rank);
    if (isGrouped()) {
      rows.field("lastRank", Row::lastRank);
    }
    return rows.field("category", Row::category)
        .field("coveredNs", row -> new BigDecimal(row.coveredNs()).toBigInteger())
        .field("percent", row -> view(timeline.binCount(), bin -> row.percent()[bin]));
  }

  private Records<Cell> cells() {
    int bins = timeline.binCount();
    List<Cell> all =
        view(
            Math.multiplyExact(timeline.rows().size(), bins),
            i -> new Cell(timeline.rows().get(i / bins), i % bins));
    Records<Cell> cells = new Records<>(all).whole("rank", cell -> cell.row.rank());
    if (isGrouped()) {
      cells.whole("lastRank", cell -> cell.row.lastRank());
    }
    return cells
        .text("category", cell -> cell.row.category())
        .whole("bin", Cell::bin)
        .whole("startNs", cell -> edgeNs(cell.bin))
        .whole("endNs", cell -> edgeNs(cell.bin + 1))
        .real("percent", cell -> cell.row.percent()[cell.bin]);
  }

  private Records<United> unions() {
    return new Records<>(timeline.ranges())
        .field("rank", United::rank)
        .field("category", United::category)
        .field("coveredNs", united -> united.set().lengthNs())
        .field(
            "ranges",
            united ->
                view(
                    united.set().size(),
                    i -> List.of(new Range(united, i).startNs(), new Range(united, i).endNs())));
  }

  private Records<Range> ranges() {
    NavigableMap<Integer, United> byFirstRange = new TreeMap<>();
    int count = 0;
    for (United united : timeline.ranges()) {
      byFirstRange.put(count, united);
      count = Math.addExact(count, united.set().size());
    }
    List<Range> all =
        view(
            count,
            i -> {
              Map.Entry<Integer, United> found = byFirstRange.floorEntry(i);
              return new Range(found.getValue(), i - found.getKey());
            });
    return new Records<>(all)
        .whole("rank", range -> range.of.rank())
        .text("category", range -> range.of.category())
        .whole("startNs", Range::startNs)
        .whole("endNs", Range::endNs);
  }

  private Records<RankSummary> summary() {
    return new Records<>(timeline.summary())
        .whole("rank", RankSummary::rank)
        .whole("startNs", RankSummary::startNs)
        .whole("endNs", RankSummary::endNs)
        .whole("observedNs", RankSummary::observedNs)
        .whole("busyNs", RankSummary::busyNs)
        .whole("idleNs", RankSummary::idleNs)
        .whole("computeNs", RankSummary::computeNs)
        .whole("communicationNs", RankSummary::communicationNs)
        .whole("hiddenNs", RankSummary::hiddenNs)
        .whole("exposedNs", RankSummary::exposedNs);
  }

  private long edgeNs(int bin) {
    return timeline.startNs()
        + Math.min(bin * timeline.binWidthNs(), Long.MAX_VALUE - timeline.startNs());
  }

  private boolean isGrouped() {
    return timeline.rows().stream().anyMatch(row -> row.lastRank() != row.rank());
  }

  private static <T> List<T> view(int size, IntFunction<T> item) {
    return new AbstractList<>() {
      @Override
      public T get(int index) {
        return item.apply(index);
      }

      @Override
      public int size() {
        return size;
      }
    };
  }
}
