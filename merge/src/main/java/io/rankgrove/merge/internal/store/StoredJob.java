package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Edge;
import io.rankgrove.model.Field;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Sender;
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
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One job of one partition in RocksDB, with its dictionary and metrics kept on the heap. Used by
 * the task's thread alone, and dropped when the task closes, so an aborted transaction leaves no
 * trace here.
 */
final class StoredJob implements JobStorage {
  private static final int NODE_RUN_BYTES = 256 * 1024;

  private final TaskStore store;
  private final StoreKeys keys;
  private final Blocks blocks;
  private final CallTree dictionary = CallTree.dictionary();
  private final List<Metric> metrics = new ArrayList<>();
  private PartitionCounters tally = PartitionCounters.EMPTY;
  private boolean unpublished;

  StoredJob(TaskStore store, Blocks blocks, String job) {
    this.store = store;
    keys = new StoreKeys(job);
    this.blocks = blocks;
    byte[] value = store.get(keys.header());
    if (value != null) {
      JobHeader header = JobHeader.decode(value);
      tally = header.tally();
      unpublished = header.unpublished();
      store.forEach(
          keys.all(Kind.NODES), (key, run) -> TreeCodec.read(StoredFormat.open(run), dictionary));
      store.forEach(
          keys.all(Kind.METRIC),
          (key, metric) -> metrics.add(ModelCodec.readMetric(StoredFormat.open(metric))));
    }
  }

  /** Ends the writes of one record. */
  void saveHeader(long stamp, boolean changed) {
    unpublished |= changed;
    store.put(keys.header(), new JobHeader(tally, stamp, unpublished).encode());
  }

  void markPublished() {
    unpublished = false;
  }

  @Override
  public CallTree dictionary() {
    return dictionary;
  }

  @Override
  public void saveNodes(int firstNewId) {
    for (int id = firstNewId; id < dictionary.size(); ) {
      Bytes key = keys.numbered(Kind.NODES, id);
      AvroWriter out = StoredFormat.start();
      id = TreeCodec.write(out, dictionary, id, NODE_RUN_BYTES);
      store.put(key, out.toBytes());
    }
  }

  @Override
  public List<Metric> metrics() {
    return metrics;
  }

  @Override
  public void addMetric(Metric metric) {
    AvroWriter out = StoredFormat.start();
    ModelCodec.writeMetric(out, metric);
    store.put(keys.numbered(Kind.METRIC, metrics.size()), out.toBytes());
    metrics.add(metric);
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
  public PartitionCounters tally() {
    return tally;
  }

  @Override
  public void saveTally(PartitionCounters tally) {
    this.tally = tally;
  }

  @Override
  public @Nullable SenderLedger ledger(Sender sender) {
    byte[] value = store.get(keys.ledger(Kind.LEDGER, sender));
    return value == null ? null : LedgerCodec.decode(sender, value);
  }

  @Override
  public List<SenderLedger> ledgers(String source) {
    List<SenderLedger> ledgers = new ArrayList<>();
    store.forEach(
        keys.ledgers(Kind.LEDGER, source),
        (key, value) -> ledgers.add(LedgerCodec.decode(keys.senderOf(key), value)));
    return ledgers;
  }

  @Override
  public List<Sender> senders() {
    List<Sender> senders = new ArrayList<>();
    store.forEach(keys.all(Kind.LEDGER), (key, value) -> senders.add(keys.senderOf(key)));
    return senders;
  }

  @Override
  public void saveLedger(SenderLedger ledger) {
    store.put(keys.ledger(Kind.LEDGER, ledger.sender), LedgerCodec.encode(ledger));
  }

  @Override
  public void removeLedger(Sender sender) {
    store.put(keys.ledger(Kind.LEDGER, sender), null);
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
    Combine combine = metrics.get(metricId).combine();
    Blocks.split(
        cells,
        (slice, block) -> {
          blocks.add(
              keys.block(Kind.VALUES, layer, metricId, block),
              slice.keeping(field -> !Field.STATISTICS.contains(field)),
              combine);
          if (slice.fields().containsKey(Field.COUNT)) {
            blocks.add(
                keys.block(Kind.STATISTICS, layer, metricId, block),
                slice.keeping(Field.STATISTICS::contains),
                combine);
          }
        });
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
