package io.rankgrove.bench;

import io.rankgrove.bench.WorkloadSpec.Variety;
import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.server.Service;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The pipeline under jobs that defeat its shortcuts or are much larger, beside the kind one. */
public final class UnkindBench implements BenchSection {
  /** Own trees' totals are sums over many rows. */
  private static final double TOLERANCE = 1e-9;

  /** The unmeasured rounds make the job's state and let the compiler see the load. */
  private record Case(
      String key, String label, WorkloadSpec load, int firstRounds, int measuredRounds) {}

  private static final Case KIND =
      new Case("kind", "1,024 ranks of 1,000 nodes", WorkloadSpec.KIND, 2, 8);
  private static final List<Case> CASES =
      List.of(
          new Case(
              "randomTenths",
              "Deltas of a random tenth",
              WorkloadSpec.KIND.with(Variety.RANDOM_TENTHS),
              16,
              20),
          new Case(
              "longHistory",
              "A day of history",
              WorkloadSpec.KIND.with(Variety.LONG_HISTORY),
              2,
              8),
          new Case("manyRanks", "16,384 ranks", WorkloadSpec.of(16_384, 1_000), 1, 1),
          new Case("tenTimesTheNodes", "10,000 nodes", WorkloadSpec.of(1_024, 10_000), 1, 1),
          new Case("manyNodes", "100,000 nodes on 32 ranks", WorkloadSpec.of(32, 100_000), 1, 3),
          new Case(
              "smallJobs",
              "1,000 jobs of 4 ranks and 50 nodes",
              new WorkloadSpec(1_000, 4, 50, Variety.SAME_TREE),
              4,
              5),
          new Case(
              "ownTrees",
              "Every rank a different tree",
              WorkloadSpec.KIND.with(Variety.OWN_TREES),
              1,
              2));

  private record Result(double recordsPerCpuSecond, double fragmentsPerCpuSecond) {}

  @Override
  public String name() {
    return "unkind";
  }

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("warming up");
    measure(KIND);
    progress.accept(KIND.label);
    Result kind = measure(KIND);
    List<Figure> figures = new ArrayList<>(List.of(rate(KIND, kind)));
    for (Case unkind : CASES) {
      progress.accept(unkind.label);
      Result result = measure(unkind);
      String key = "unkind." + unkind.key;
      figures.add(rate(unkind, result));
      figures.add(
          unkind.load.variety() == Variety.RANDOM_TENTHS
              ? new Figure(
                  key + ".costPerFragment",
                  "  cost per fragment, of the kind one's",
                  kind.fragmentsPerCpuSecond / result.fragmentsPerCpuSecond,
                  "")
              : new Figure(
                  key + ".costPerRecord",
                  "  cost per record, of the kind one's",
                  kind.recordsPerCpuSecond / result.recordsPerCpuSecond,
                  ""));
    }
    return figures;
  }

  private static Figure rate(Case measured, Result result) {
    String key = "unkind." + measured.key + ".recordsPerCpuSecond";
    return new Figure(key, measured.label, result.recordsPerCpuSecond, "records/CPU-s");
  }

  private static Result measure(Case measured) throws IOException, InterruptedException {
    try (TemporaryDirectory data = TemporaryDirectory.create("rankgrove-bench");
        Service service = Service.startOnFreePorts(data.path());
        HeldBatch batch = new HeldBatch(KafkaSettings.of(service.bootstrap()))) {
      Workload workload = new Workload(measured.load);
      batch.fill(workload, measured.firstRounds);
      batch.mergeOn(service.merger());
      long records = batch.fill(workload, measured.measuredRounds);
      Cost cost = batch.mergeOn(service.merger());
      workload.check(service.merger()::job, TOLERANCE);
      long fragments =
          (long) measured.load.jobs() * measured.load.ranks() * measured.measuredRounds;
      return new Result(cost.perCpuSecond(records), cost.perCpuSecond(fragments));
    }
  }
}
