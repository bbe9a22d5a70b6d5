package io.rankgrove.bench;

import io.rankgrove.bench.WorkloadSpec.Variety;
import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.server.MergePolicy;
import io.rankgrove.server.Service;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The pipeline under workloads that miss its fast paths or are much larger, against a baseline. */
final class UnkindBench implements BenchSection {
  /** With a different tree on each rank, a total is a floating-point sum over many rows. */
  private static final double TOLERANCE = 1e-9;

  /**
   * Making a large batch takes long, and checkpoints that fell due meanwhile would go uncounted.
   */
  private static final MergePolicy POLICY =
      MergePolicy.DEFAULT.withCheckpointWithin(Duration.ofHours(1));

  private static final int FULL = MergeCost.CHECKPOINT_ROUNDS;

  /**
   * Batches are measured until they hold their share of checkpoints, which 16 rounds always do.
   *
   * @param firstRounds are not measured: they build the job's state and warm up the JIT compiler
   */
  private record Case(
      String key, String label, WorkloadSpec load, int firstRounds, int roundsPerBatch) {}

  private static final Case BASELINE =
      new Case("kind", "1,024 ranks of 1,000 nodes", WorkloadSpec.BASELINE, 4, FULL);
  private static final List<Case> CASES =
      List.of(
          new Case(
              "randomTenths",
              "Deltas of a random tenth",
              WorkloadSpec.BASELINE.with(Variety.RANDOM_TENTHS),
              2 * FULL,
              2 * FULL),
          new Case(
              "sampled",
              "A sampler's 20,000 paths, 300 in a flush",
              WorkloadSpec.of(1_024, 20_000).with(Variety.SAMPLED),
              FULL,
              FULL),
          new Case(
              "longHistory",
              "A day of history",
              WorkloadSpec.BASELINE.with(Variety.LONG_HISTORY),
              4,
              FULL),
          new Case("tenTimesTheRanks", "10,240 ranks", WorkloadSpec.of(10_240, 1_000), 1, 2),
          new Case("tenTimesTheNodes", "10,000 nodes", WorkloadSpec.of(1_024, 10_000), 1, 2),
          new Case("manyNodes", "100,000 nodes on 32 ranks", WorkloadSpec.of(32, 100_000), 1, 4),
          new Case(
              "smallJobs",
              "1,000 jobs of 4 ranks and 50 nodes",
              new WorkloadSpec(1_000, 4, 50, Variety.SAME_TREE),
              2 * FULL,
              5 * FULL),
          new Case(
              "ownTrees",
              "Every rank a different tree",
              WorkloadSpec.BASELINE.with(Variety.OWN_TREES),
              1,
              4));

  private final List<String> keys;

  /** Measures the cases with these keys, after the baseline. */
  UnkindBench(List<String> keys) {
    this.keys = keys;
  }

  static List<String> keys() {
    return CASES.stream().map(Case::key).toList();
  }

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("warming up");
    measure(BASELINE);
    progress.accept(BASELINE.label);
    MergeCost baseline = measure(BASELINE);
    List<Figure> figures = new ArrayList<>(ownFigures(BASELINE, baseline));
    for (Case unkind : CASES) {
      if (keys.contains(unkind.key)) {
        progress.accept(unkind.label);
        MergeCost result = measure(unkind);
        figures.addAll(ownFigures(unkind, result));
        Figure comparison = comparison(unkind, result, baseline);
        figures.add(comparison);
        progress.accept("%.2f, %s".formatted(comparison.value(), comparison.label().strip()));
      }
    }
    return figures;
  }

  private static List<Figure> ownFigures(Case measured, MergeCost result) {
    String key = "unkind." + measured.key;
    return List.of(
        new Figure(
            key + ".recordsPerCpuSecond",
            measured.label,
            result.recordsPerCpuSecond(),
            "records/CPU-s"),
        new Figure(
            key + ".cpuMicrosPerFragment",
            "  CPU time per fragment",
            1e6 / result.fragmentsPerCpuSecond(),
            "us"),
        result.checkpointShare(key));
  }

  private static Figure comparison(Case unkind, MergeCost result, MergeCost baseline) {
    String key = "unkind." + unkind.key;
    return switch (unkind.load.variety()) {
      case RANDOM_TENTHS, SAMPLED ->
          new Figure(
              key + ".costPerFragment",
              "  cost per fragment, of the kind one's",
              baseline.fragmentsPerCpuSecond() / result.fragmentsPerCpuSecond(),
              "");
      default ->
          new Figure(
              key + ".costPerRecord",
              "  cost per record, of the kind one's",
              baseline.recordsPerCpuSecond() / result.recordsPerCpuSecond(),
              "");
    };
  }

  private static MergeCost measure(Case measured) throws IOException, InterruptedException {
    try (TemporaryDirectory data = TemporaryDirectory.create("rankgrove-bench");
        Service service = Service.startOnFreePorts(data.path(), POLICY);
        HeldBatch batch = new HeldBatch(KafkaSettings.of(service.bootstrap()))) {
      Workload workload = new Workload(measured.load);
      batch.fill(workload, measured.firstRounds);
      batch.mergeOn(service.merger());
      MergeCost result = MergeCost.NONE;
      int rounds = 0;
      do {
        batch.fill(workload, measured.roundsPerBatch);
        // As in the pipeline's benchmark. The cost of a first reading from the page cache is
        // erratic.
        batch.consume();
        result = result.plus(batch.mergeOn(service.merger()));
        rounds += measured.roundsPerBatch;
      } while (!result.includesCheckpoints() && rounds < FULL);
      workload.check(service.merger()::job, TOLERANCE);
      return result;
    }
  }
}
