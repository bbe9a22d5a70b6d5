package io.rankgrove.merge.internal.store;

import io.rankgrove.merge.internal.store.StoreKeys.Kind;
import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.files.CountedSources;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.PartitionCounters;
import io.rankgrove.model.internal.merge.SenderLedger;
import io.rankgrove.model.internal.read.PartMarks;
import io.rankgrove.model.internal.read.RangePart;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.schemas.internal.ModelCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;

/** Reads the jobs of one partition out of its store, each as of one commit. */
public final class JobReader implements JobSource {
  /** What every opening reads before any numbers, in this order. */
  private static final List<Kind> DESCRIPTIONS =
      List.of(Kind.LEDGER, Kind.CURRENT_FILE, Kind.METRIC, Kind.NODES, Kind.EXTENT);

  private final StoreView store;

  public JobReader(StoreView store) {
    this.store = store;
  }

  /** The offset of the last record whose writes this reader sees, or -1. */
  public long progress() {
    byte[] value = store.get(StoreKeys.PROGRESS);
    return value == null ? -1 : StoredFormat.open(value).readLong();
  }

  @Override
  public Optional<JobProgress> progress(String job) {
    StoreKeys keys = new StoreKeys(job);
    return scanTogether(keys, List.of(keys.all(Kind.LEDGER), keys.all(Kind.CURRENT_FILE)))
        .map(
            scans -> {
              try (scans) {
                CountedSources counted = StoredFiles.readCounted(keys, scans.cursors.get(1));
                return JobProgress.of(
                    scans.tally, counted.among(readLedgers(keys, scans.cursors.get(0))));
              }
            });
  }

  @Override
  public Map<String, JobProgress> jobs(String prefix) {
    List<String> names = new ArrayList<>();
    store.forEach(
        new StoreKeys(prefix).header(), (key, header) -> names.add(StoreKeys.jobOfHeader(key)));
    Map<String, JobProgress> jobs = new HashMap<>();
    names.forEach(job -> progress(job).ifPresent(progress -> jobs.put(job, progress)));
    return jobs;
  }

  @Override
  public Optional<OpenJobPart> open(String job, Scope scope) {
    StoreKeys keys = new StoreKeys(job);
    List<Kind> kinds =
        scope.statistics()
            ? List.of(Kind.VALUES, Kind.EDGES, Kind.STATISTICS)
            : List.of(Kind.VALUES, Kind.EDGES);
    return open(
        keys,
        kinds.stream().map(kind -> ofRanks(keys, kind, scope)),
        (metrics, hidden, numbers) ->
            new RankScan(
                keys,
                metrics,
                hidden::contains,
                numbers.get(0),
                scope.statistics() ? numbers.get(2) : Cursor.EMPTY,
                numbers.get(1)));
  }

  @Override
  public Optional<OpenJobPart> history(String job, Interval starts) {
    StoreKeys keys = new StoreKeys(job);
    return open(
        keys,
        Stream.of(keys.all(Kind.WINDOW)),
        (metrics, hidden, numbers) ->
            new RankScan(
                keys,
                metrics,
                layer -> !starts.holds(layer.rank()),
                numbers.get(0),
                Cursor.EMPTY,
                Cursor.EMPTY));
  }

  @Override
  public Optional<RangePart> ranges(String job, Scope scope) {
    StoreKeys keys = new StoreKeys(job);
    List<Bytes> prefixes =
        List.of(
            keys.all(Kind.LEDGER),
            keys.all(Kind.RANGE_LEDGER),
            ofRanks(keys, Kind.RANGES, scope),
            keys.all(Kind.CURRENT_FILE));
    return scanTogether(keys, prefixes)
        .map(
            scans -> {
              try {
                CountedSources counted = StoredFiles.readCounted(keys, scans.cursors.get(3));
                return new RangeScan(
                    keys,
                    JobProgress.of(
                        scans.tally, counted.among(readLedgers(keys, scans.cursors.get(0)))),
                    RangeScan.readLedgers(keys, scans.cursors.get(1)),
                    counted,
                    scans.cursors.get(2),
                    scans::close);
              } catch (RuntimeException | Error e) {
                scans.close();
                throw e;
              }
            });
  }

  private static Bytes ofRanks(StoreKeys keys, Kind kind, Scope scope) {
    return scope.rank().isPresent() ? keys.numbered(kind, scope.rank().getAsInt()) : keys.all(kind);
  }

  @FunctionalInterface
  private interface NumberScan {
    RankScan over(List<Metric> metrics, Set<Layer> hidden, List<Cursor> numbers);
  }

  private Optional<OpenJobPart> open(StoreKeys keys, Stream<Bytes> numbers, NumberScan scan) {
    List<Bytes> prefixes = Stream.concat(DESCRIPTIONS.stream().map(keys::all), numbers).toList();
    return scanTogether(keys, prefixes).map(scans -> part(keys, scans, scan));
  }

  private static OpenJobPart part(StoreKeys keys, Scans scans, NumberScan scan) {
    Iterator<Cursor> cursors = scans.cursors.iterator();
    List<SenderLedger> ledgers;
    CountedSources counted;
    List<Metric> metrics = new ArrayList<>();
    CallTree dictionary = CallTree.dictionary();
    HistoryExtent extent;
    try {
      ledgers = readLedgers(keys, cursors.next());
      counted = StoredFiles.readCounted(keys, cursors.next());
      cursors
          .next()
          .forEachRemaining(
              (key, metric) -> metrics.add(ModelCodec.readMetric(StoredFormat.open(metric))));
      cursors
          .next()
          .forEachRemaining((key, run) -> TreeCodec.read(StoredFormat.open(run), dictionary));
      KeyValue<Bytes, byte[]> stored = cursors.next().next();
      extent =
          stored == null
              ? HistoryExtent.NONE
              : MarksCodec.readExtent(StoredFormat.open(stored.value));
    } catch (RuntimeException | Error e) {
      scans.close();
      throw e;
    }
    RankScan ranks =
        scan.over(
            metrics,
            counted.hiddenLayers(ledgers),
            scans.cursors.subList(DESCRIPTIONS.size(), scans.cursors.size()));
    return new OpenJobPart() {
      @Override
      public JobProgress progress() {
        return JobProgress.of(scans.tally, counted.among(ledgers));
      }

      @Override
      public CallTree dictionary() {
        return dictionary;
      }

      @Override
      public PartMarks marks() {
        return PartMarks.of(ledgers, extent);
      }

      @Override
      public void forEachRank(Consumer<RankCells> action) {
        ranks.run(action);
      }

      @Override
      public void close() {
        scans.close();
      }
    };
  }

  private static List<SenderLedger> readLedgers(StoreKeys keys, Cursor cursor) {
    List<SenderLedger> ledgers = new ArrayList<>();
    cursor.forEachRemaining(
        (key, value) -> ledgers.add(LedgerCodec.decode(keys.senderOf(key), value)));
    return ledgers;
  }

  private record Scans(PartitionCounters tally, List<Cursor> cursors) implements AutoCloseable {
    @Override
    public void close() {
      cursors.forEach(Cursor::close);
    }
  }

  /**
   * Kafka Streams offers no snapshot, but each scan is one. Scans opened while the job's stamp
   * stays the same are therefore all of the same commit.
   */
  private Optional<Scans> scanTogether(StoreKeys keys, List<Bytes> prefixes) {
    for (byte[] header; (header = store.get(keys.header())) != null; ) {
      Scans scans = new Scans(JobHeader.decode(header).tally(), new ArrayList<>());
      boolean together = false;
      try {
        prefixes.forEach(prefix -> scans.cursors.add(store.scan(prefix)));
        together = Arrays.equals(header, store.get(keys.header()));
      } finally {
        if (!together) {
          scans.close();
        }
      }
      if (together) {
        return Optional.of(scans);
      }
    }
    return Optional.empty();
  }
}
