package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Edge;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.JobStorage;
import io.rankgrove.model.internal.merge.PartitionCounters;
import io.rankgrove.model.internal.merge.SenderLedger;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.ModelCodec;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One job of one partition in RocksDB. What it has read stays on the heap, and its header and
 * ledgers are written by {@link #flush}. It is dropped when the task closes, so an aborted
 * transaction leaves no trace here.
 */
public final class StoredJob implements JobStorage {
  private static final StoredLedgers.Codec<SenderLedger> LEDGERS =
      new StoredLedgers.Codec<>(
          Kind.LEDGER, LedgerCodec::decode, LedgerCodec::encode, ledger -> ledger);

  public final String name;
  public final StoreKeys keys;
  public final StoredDictionary nodes;
  public final StoredLedgers<SenderLedger> ledgers;
  public final StoredRanges ranges;
  public final StoredFiles files;
  public final StoredPaths paths;

  private final TaskStore store;
  private final Blocks blocks;
  private final DeltaSums resident;
  private @Nullable List<Metric> metrics;
  private JobHeader header;

  /** What the store has, or null if the partition does not have the job. */
  private @Nullable JobHeader storedHeader;

  /** Adds cells to a layer on the heap, or returns false if that layer is not there. */
  @FunctionalInterface
  public interface DeltaSums {
    DeltaSums NONE = (layer, metricId, cells) -> false;

    boolean add(Layer layer, int metricId, Cells cells);
  }

  public StoredJob(TaskStore store, Blocks blocks, String job, DeltaSums resident) {
    this.store = store;
    this.blocks = blocks;
    this.resident = resident;
    name = job;
    keys = new StoreKeys(job);
    nodes = new StoredDictionary(store, keys);
    ledgers = new StoredLedgers<>(store, keys, LEDGERS);
    ranges = new StoredRanges(store, keys);
    files = new StoredFiles(store, keys);
    paths = new StoredPaths(store, blocks, keys);
    byte[] value = store.get(keys.header());
    storedHeader = value == null ? null : JobHeader.decode(value);
    header = Objects.requireNonNullElse(storedHeader, JobHeader.NEW);
  }

  public boolean exists() {
    return storedHeader != null;
  }

  public JobHeader header() {
    return header;
  }

  public void saveHeader(JobHeader changed) {
    header = changed;
  }

  public void flush() {
    ledgers.flush();
    ranges.ledgers.flush();
    if (storedHeader != null && !header.equals(storedHeader)) {
      writeHeader();
    }
  }

  public long heapBytes() {
    return nodes.heapBytes() + ledgers.heapBytes() + ranges.ledgers.heapBytes();
  }

  public JobProgress progress() {
    JobProgress progress = JobProgress.of(header.counts(), files.counted().among(ledgers.all()));
    return header.warning().isEmpty() ? progress : progress.warned(header.warning());
  }

  /** {@link #flush} does so only for a job that exists. */
  public void writeHeader() {
    store.put(keys.header(), header.encode());
    storedHeader = header;
  }

  @Override
  public CallTree dictionary() {
    return nodes.get();
  }

  @Override
  public void saveNodes(int firstNewId) {
    nodes.save(firstNewId);
  }

  @Override
  public List<Metric> metrics() {
    if (metrics == null) {
      List<Metric> read = new ArrayList<>();
      store.forEach(
          keys.all(Kind.METRIC),
          (key, metric) -> read.add(ModelCodec.readMetric(StoredFormat.open(metric))));
      metrics = read;
    }
    return metrics;
  }

  @Override
  public void addMetric(Metric metric) {
    AvroWriter out = StoredFormat.start();
    ModelCodec.writeMetric(out, metric);
    store.put(keys.numbered(Kind.METRIC, metrics().size()), out.toBytes());
    metrics().add(metric);
  }

  @Override
  public BitSet declaredMetrics(int rank) {
    byte[] value = store.get(keys.numbered(Kind.DECLARED, rank));
    return value == null ? new BitSet() : LedgerCodec.readBits(StoredFormat.open(value));
  }

  @Override
  public void saveDeclaredMetrics(int rank, BitSet ids) {
    store.put(
        keys.numbered(Kind.DECLARED, rank), LedgerCodec.write(StoredFormat.start(), ids).toBytes());
  }

  @Override
  public PartitionCounters counts() {
    return header.counts();
  }

  @Override
  public void saveCounts(PartitionCounters counts) {
    header = header.with(counts);
  }

  @Override
  public @Nullable SenderLedger ledger(Sender sender) {
    return ledgers.get(sender);
  }

  @Override
  public List<SenderLedger> ledgers(String source) {
    return ledgers.ofSource(source);
  }

  @Override
  public List<Sender> senders() {
    return ledgers.all().stream().map(ledger -> ledger.sender).toList();
  }

  @Override
  public void saveLedger(SenderLedger ledger) {
    ledgers.save(ledger.sender, ledger);
  }

  @Override
  public void removeLedger(Sender sender) {
    ledgers.remove(sender);
  }

  @Override
  public long revision(String source) {
    byte[] value = store.get(keys.revision(source));
    return value == null ? 0 : StoredFormat.open(value).readLong();
  }

  @Override
  public void saveRevision(String source, long sequence) {
    store.put(keys.revision(source), StoredFormat.start().writeLong(sequence).toBytes());
  }

  @Override
  public void addCells(Layer layer, int metricId, Cells cells) {
    if (resident.add(layer, metricId, cells)) {
      return;
    }
    Combine combine = metrics().get(metricId).combine();
    Blocks.split(
        cells,
        Blocks.NODES,
        (slice, block) ->
            Blocks.byKind(
                slice,
                (kind, part) ->
                    blocks.add(keys.block(kind, layer, metricId, block), part, combine)));
  }

  @Override
  public void addEdges(Layer layer, List<Edge> edges) {
    edges.stream()
        .collect(Collectors.groupingBy(Edge::callee, Collectors.toCollection(LinkedHashSet::new)))
        .forEach(
            (callee, calls) -> {
              Bytes key = keys.callers(layer, callee);
              byte[] known = store.get(key);
              if (known != null) {
                calls.addAll(ModelCodec.readEdges(StoredFormat.open(known)));
              }
              AvroWriter out = StoredFormat.start();
              ModelCodec.writeEdges(out, calls);
              store.put(key, out.toBytes());
            });
  }

  @Override
  public void removeLayer(Layer layer) {
    for (Kind kind : List.of(Kind.VALUES, Kind.STATISTICS, Kind.EDGES)) {
      store.deleteAll(keys.layer(kind, layer));
    }
  }
}
