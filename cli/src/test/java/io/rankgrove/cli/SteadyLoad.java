package io.rankgrove.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.RecordKeys;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge.Row;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;

/**
 * A job with a rank in every partition, each sending deltas in order, among them repeats and bad
 * ones. The root of a rank counts its deltas, and all else in the rank follows from that count, so
 * an answer can be checked by itself. The tree keeps growing. Each delta covers one second of a
 * past that runs ten times as fast as the clock, so windows of history keep being joined. The
 * {@link RebornJob} is sent beside it.
 */
final class SteadyLoad implements AutoCloseable {
  static final String JOB = "steady";
  static final List<Integer> RANKS = ranksInEachPartition(JOB);

  private static final int LEAVES = 300;
  private static final int DELTAS_PER_PHASE = 50;
  private static final int ROUND_MS = 100;
  private static final Metric REDECLARED = Metric.exclusive("time", "msec");

  private final KafkaSettings kafka;
  private final Producer<byte[], byte[]> producer;
  private final Instant start =
      Instant.now().minus(Duration.ofDays(30)).truncatedTo(ChronoUnit.DAYS);
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> sending;
  private final List<CompletableFuture<Void>> acknowledgements = new ArrayList<>();
  private final List<Fragment> deltas = new ArrayList<>();
  private Shape shape = Shape.EMPTY;

  /** Raised before a round is sent. Readers ask while a burst waits for Kafka. */
  private final AtomicInteger rounds = new AtomicInteger();

  private int repeats;
  private int bad;

  /** Returns once Kafka has a delta of every rank. */
  SteadyLoad(KafkaSettings kafka) {
    this.kafka = kafka;
    // Outlasting every outage keeps each rank in order, and the records in the log countable.
    producer =
        KafkaClients.producer(
            kafka.withProperties(
                Map.of("delivery.timeout.ms", "600000", "max.block.ms", "600000")));
    burst(1);
    sending = timer.scheduleWithFixedDelay(this::round, 0, ROUND_MS, TimeUnit.MILLISECONDS);
  }

  /** Sends more rounds at once, and waits until Kafka has all so far. */
  synchronized void burst(int more) {
    for (int i = 0; i < more; i++) {
      round();
    }
    acknowledgements.forEach(CompletableFuture::join);
    acknowledgements.clear();
  }

  /** How many deltas each rank has sent. */
  int rounds() {
    return rounds.get();
  }

  /** The round whose span starts at this time. */
  int roundAt(long epochMs) {
    return Math.toIntExact(Duration.between(start, Instant.ofEpochMilli(epochMs)).toSeconds());
  }

  /** Stops, and gives the deltas, all of them acknowledged. */
  List<Fragment> finish() throws InterruptedException {
    assertThat(sending).as("the sender").isNotDone();
    timer.shutdown();
    assertThat(timer.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
    burst(0);
    return deltas;
  }

  synchronized JobSummary.Received counters() {
    return new JobSummary.Received(deltas.size() + repeats + bad, deltas.size(), repeats, bad);
  }

  /** Asserts that a frame has every rank, each whole as of some delta, and counts those by rank. */
  static Map<Integer, Integer> deltasIn(List<Row> frame) {
    Map<Integer, List<Row>> byRank = frame.stream().collect(groupingBy(Row::rank));
    assertThat(byRank.keySet()).as("ranks").containsExactlyInAnyOrderElementsOf(RANKS);
    Map<Integer, Integer> counts = new HashMap<>();
    byRank.forEach((rank, rows) -> counts.put(rank, deltasOf(rank, rows)));
    return counts;
  }

  /** The same for the rows of one rank. */
  static int deltasOf(int rank, List<Row> rows) {
    Map<String, Double> times =
        rows.stream()
            .collect(
                toMap(
                    row -> row.path().get(row.path().size() - 1), row -> row.values().get("time")));
    int count = times.get("main").intValue();
    assertThat(times).as("rank %d after %d deltas", rank, count).isEqualTo(timesAfter(count));
    return count;
  }

  /** All of a rank's time in so many deltas. */
  static double workAfter(int count) {
    return timesAfter(count).values().stream().mapToDouble(Double::doubleValue).sum();
  }

  @Override
  public void close() {
    timer.shutdownNow();
    producer.close(Duration.ZERO);
  }

  private synchronized void round() {
    int sequence = rounds.getAndIncrement();
    if (sequence % DELTAS_PER_PHASE == 0) {
      shape = shapeOf(sequence / DELTAS_PER_PHASE);
    }
    double[] times = new double[2 + LEAVES];
    Arrays.setAll(times, node -> node < 2 ? 1 : (node - 1.0) * (sequence + 1));
    long startNs = TimeUnit.SECONDS.toNanos(start.getEpochSecond() + sequence);
    Fragment.Builder delta =
        Fragment.builder(JOB, "sender", sequence)
            .span(startNs, startNs + TimeUnit.SECONDS.toNanos(1))
            .shape(shape);
    for (int rank : RANKS) {
      deltas.add(send(delta.rank(rank).columns(MetricColumn.of(Fragments.TIME, times)).build()));
    }
    if (sequence % 5 == 4) {
      send(deltas.get(deltas.size() * 3 / 4 + sequence % 3));
      repeats++;
    }
    if (sequence % 7 == 6) {
      delta.rank(RANKS.get(sequence % RANKS.size())).sequence(Integer.MAX_VALUE);
      send(delta.columns(MetricColumn.of(REDECLARED, times)).build());
      bad++;
    }
    RebornJob.records(sequence).forEach(this::send);
  }

  private static Shape shapeOf(int phase) {
    Shape.Builder shape = Shape.builder();
    int main = shape.add(Shape.ROOT, "main");
    shape.add(main, "phase" + phase);
    for (int leaf = 0; leaf < LEAVES; leaf++) {
      shape.add(main, "leaf" + leaf);
    }
    return shape.build();
  }

  private Fragment send(Fragment fragment) {
    byte[] key = RecordKeys.of(JOB, fragment.rank());
    send(new ProducerRecord<>(Cluster.FRAGMENTS, key, FragmentCodec.encode(fragment)));
    return fragment;
  }

  private void send(ProducerRecord<byte[], byte[]> record) {
    acknowledgements.add(KafkaClients.send(producer, kafka, record));
  }

  private static Map<String, Double> timesAfter(int count) {
    Map<String, Double> times = new HashMap<>(Map.of("main", (double) count));
    for (int from = 0; from < count; from += DELTAS_PER_PHASE) {
      times.put(
          "phase" + from / DELTAS_PER_PHASE, (double) Math.min(DELTAS_PER_PHASE, count - from));
    }
    for (int leaf = 0; leaf < LEAVES; leaf++) {
      times.put("leaf" + leaf, (leaf + 1.0) * count * (count + 1) / 2);
    }
    return times;
  }

  static List<Integer> ranksInEachPartition(String job) {
    return IntStream.range(0, Cluster.PARTITIONS).mapToObj(p -> rankIn(job, p)).toList();
  }

  private static int rankIn(String job, int partition) {
    return IntStream.iterate(0, rank -> rank + 1)
        .filter(
            rank ->
                Utils.toPositive(Utils.murmur2(RecordKeys.of(job, rank))) % Cluster.PARTITIONS
                    == partition)
        .findFirst()
        .orElseThrow();
  }
}
