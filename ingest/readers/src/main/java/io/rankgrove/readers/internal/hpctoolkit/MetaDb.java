package io.rankgrove.readers.internal.hpctoolkit;

import static io.rankgrove.readers.internal.hpctoolkit.DbFile.u16;
import static io.rankgrove.readers.internal.hpctoolkit.DbFile.u32;
import static io.rankgrove.readers.internal.hpctoolkit.DbFile.u8;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What {@code meta.db} defines. Offsets are those of the {@code FORMATS.md} in every database.
 *
 * @param kinds the names of the kinds of identifier, such as {@code RANK}
 * @param metrics by the id of their inclusive values
 */
record MetaDb(
    String title, List<String> kinds, Map<Integer, Metric> metrics, ContextTree contexts) {
  private static final int GENERAL = 0;
  private static final int KINDS = 1;
  private static final int METRICS = 2;

  /** The scope in which a value is the sum over all descendants. */
  private static final int EXECUTION = 2;

  static MetaDb read(DbFile file, Limits limits) throws IOException {
    String title = file.text(file.section(GENERAL, 8, "the general properties").getLong());
    ByteBuffer section = file.section(KINDS, 9, "the names of identifiers");
    List<String> kinds = new ArrayList<>();
    for (ByteBuffer name : file.array(section.getLong(0), u8(section, 8), 8, 8, "the kinds")) {
      kinds.add(file.text(name.getLong()));
    }
    return new MetaDb(title, kinds, readMetrics(file, limits), new ContextTree(file, limits));
  }

  private static Map<Integer, Metric> readMetrics(DbFile file, Limits limits) throws IOException {
    ByteBuffer section = file.section(METRICS, 0x0e, "the metrics");
    long count = u32(section, 0x08);
    limits.check(Limit.METRICS, count, "the metric count");
    Map<Integer, Metric> metrics = new TreeMap<>();
    for (ByteBuffer metric :
        file.array(section.getLong(0), count, u8(section, 0x0c), 0x1a, "the metrics")) {
      for (ByteBuffer scoped :
          file.array(
              metric.getLong(0x08), u16(metric, 0x18), u8(section, 0x0d), 0x0a, "the scopes")) {
        if (u8(file.bytes.read(scoped.getLong(0), 9, "a scope"), 8) == EXECUTION) {
          metrics.put(u16(scoped, 0x08), CostColumns.metric(file.text(metric.getLong(0))));
        }
      }
    }
    if (metrics.isEmpty()) {
      throw file.bytes.problem(section.getLong(0), "no metric has inclusive values");
    }
    return metrics;
  }
}
