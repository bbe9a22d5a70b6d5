package io.rankgrove.bench;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The merge rules alone, on the heap: the pipeline's workload without Kafka, Avro or RocksDB. */
final class MergeBench implements BenchSection {
  private static final int WARM_UP_ROUNDS = 5;
  private static final int MEASURED_ROUNDS = 20;

  @Override
  public List<Figure> run(Consumer<String> progress) {
    progress.accept("merging in memory");
    Workload workload = new Workload(WorkloadSpec.BASELINE);
    InMemoryJob job = new InMemoryJob(Workload.JOB, Limits.DEFAULT);
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long records = 0;
    long cpuNs = 0;
    for (int round = 1 - WARM_UP_ROUNDS; round <= MEASURED_ROUNDS; round++) {
      long recordsBefore = workload.records();
      // Generate the whole round before merging it, so that the merge starts with cold CPU caches.
      List<Fragment> deltas = new ArrayList<>();
      workload.nextRound(deltas::add);
      long startNs = threads.getCurrentThreadCpuTime();
      deltas.forEach(job::add);
      if (round >= 1) {
        cpuNs += threads.getCurrentThreadCpuTime() - startNs;
        records += workload.records() - recordsBefore;
      }
    }
    workload.check(name -> job.data(), 0);
    double rate = records * 1e9 / cpuNs;
    return List.of(
        new Figure("merge.recordsPerCpuSecond", "Merging in memory", rate, "records/CPU-s"));
  }
}
