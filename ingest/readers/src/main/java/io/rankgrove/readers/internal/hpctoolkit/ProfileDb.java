package io.rankgrove.readers.internal.hpctoolkit;

import static io.rankgrove.readers.internal.hpctoolkit.DbFile.u16;
import static io.rankgrove.readers.internal.hpctoolkit.DbFile.u32;
import static io.rankgrove.readers.internal.hpctoolkit.DbFile.u8;
import static java.util.Objects.requireNonNull;

import io.rankgrove.model.MetricColumn;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.DecompressedFile;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.Subtree;
import io.rankgrove.readers.internal.ThreadNumbering;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Reads the threads of {@code profile.db}, one at a time.
 *
 * <pre>
 * profile  u64 value count | values | u32 context count | 18: contexts | identifiers | u32 flags
 * value    u16 metric | f64
 * context  u32 id | u64 index of its first value
 * identifiers  u16 count | 08: for each, u8 kind | 04: u32 logical id | u64 physical id
 * </pre>
 */
final class ProfileDb {
  private static final int IS_SUMMARY = 1;
  private static final int VALUE_BYTES = 10;
  private static final int CONTEXT_BYTES = 12;
  private static final int LARGEST_ID = 999_999_999;

  private final MetaDb meta;
  private final DbFile file;
  private long bytesOfValues;

  private ProfileDb(MetaDb meta, DbFile file) {
    this.meta = meta;
    this.file = file;
  }

  static void read(Input metaInput, Input profiles, ReadOptions options, FragmentMaker out)
      throws IOException {
    MetaDb meta;
    try (DecompressedFile unpacked = metaInput.unpacked();
        FileChannel channel = FileChannel.open(unpacked.path())) {
      meta = MetaDb.read(new DbFile(channel, "meta"), options.limits());
    }
    out.metadata("title", meta.title());
    CostColumns.chooseDefault(meta.metrics().values(), out);
    ReadErrors.naming(
        profiles.fileName(),
        () -> {
          try (DecompressedFile unpacked = profiles.unpacked();
              FileChannel channel = FileChannel.open(unpacked.path())) {
            new ProfileDb(meta, new DbFile(channel, "prof")).readThreads(options, out);
            return out;
          }
        });
  }

  private void readThreads(ReadOptions options, FragmentMaker out) throws IOException {
    ByteBuffer section = file.section(0, 0x0d, "the list of profiles");
    ThreadNumbering<ByteBuffer> numbering = new ThreadNumbering<>();
    for (ByteBuffer profile :
        file.array(
            section.getLong(0), u32(section, 0x08), u8(section, 0x0c), 0x2c, "the profiles")) {
      if ((profile.getInt(0x28) & IS_SUMMARY) == 0) {
        Map<String, Integer> ids = identifiers(profile.getLong(0x20));
        // Without MPI, the processes of one node cannot be told apart.
        int rank = ids.getOrDefault("RANK", ids.getOrDefault("NODE", 0));
        numbering.add(rank, ids.getOrDefault("THREAD", ThreadNumbering.ANY_THREAD), profile);
      }
    }
    List<ThreadNumbering.Numbered<ByteBuffer>> locations = numbering.finish(options, out);
    if (locations.isEmpty()) {
      throw file.bytes.problem(section.getLong(0), "it has no profile of a thread");
    }
    for (ThreadNumbering.Numbered<ByteBuffer> location : locations) {
      send(location, out);
    }
  }

  private Map<String, Integer> identifiers(long at) throws IOException {
    int count = u16(file.bytes.read(at, 2, "a profile's identifiers"), 0);
    Map<String, Integer> ids = new HashMap<>();
    for (ByteBuffer id : file.array(at + 8, count, 0x10, 0x10, "a profile's identifiers")) {
      if (u8(id, 0) >= meta.kinds().size() || u32(id, 4) > LARGEST_ID) {
        throw file.bytes.problem(
            at,
            "a profile has the identifier %d of kind %d, which is impossible"
                .formatted(u32(id, 4), u8(id, 0)));
      }
      ids.put(meta.kinds().get(u8(id, 0)), id.getInt(4));
    }
    return ids;
  }

  /** Sends the part of the tree that the thread reached, with the metrics that it has values of. */
  private void send(ThreadNumbering.Numbered<ByteBuffer> location, FragmentMaker out)
      throws IOException {
    ByteBuffer profile = location.source();
    long valueCount = profile.getLong(0);
    long contextsAt = profile.getLong(0x18);
    ByteBuffer values =
        file.bytes.read(profile.getLong(0x08), valueCount, VALUE_BYTES, "the values");
    ByteBuffer contexts =
        file.bytes.read(contextsAt, u32(profile, 0x10), CONTEXT_BYTES, "the contexts");
    bytesOfValues += (long) values.limit() + contexts.limit();
    if (bytesOfValues > file.bytes.size()) {
      throw file.bytes.problem(contextsAt, "the values of different profiles overlap");
    }
    List<Integer> positions = new ArrayList<>();
    for (int at = 0; at < contexts.limit(); at += CONTEXT_BYTES) {
      positions.add(meta.contexts().positionOf(contexts.getInt(at)));
    }
    IntStream reached = positions.stream().filter(Objects::nonNull).mapToInt(Integer::intValue);
    Subtree part = Subtree.of(meta.contexts().shape(), reached);
    SortedMap<Integer, double[]> byMetric = new TreeMap<>();
    long end = valueCount;
    for (int context = positions.size() - 1; context >= 0; context--) {
      long first = contexts.getLong(context * CONTEXT_BYTES + 4);
      if (first < 0 || first > end) {
        throw file.bytes.problem(
            contextsAt + (long) context * CONTEXT_BYTES,
            "the values of the contexts are out of order");
      }
      Integer position = positions.get(context);
      for (int value = (int) first; position != null && value < end; value++) {
        int metric = u16(values, value * VALUE_BYTES);
        if (meta.metrics().containsKey(metric)) {
          double[] inclusive = byMetric.computeIfAbsent(metric, k -> new double[part.ids().length]);
          inclusive[part.position(position)] = values.getDouble(value * VALUE_BYTES + 2);
        }
      }
      end = first;
    }
    List<MetricColumn> columns = new ArrayList<>();
    byMetric.forEach(
        (id, inclusive) ->
            columns.addAll(
                CostColumns.columns(
                    part.shape(), requireNonNull(meta.metrics().get(id)), inclusive)));
    out.add(location.rank(), location.thread(), part.shape(), columns);
  }
}
