package io.rankgrove.bench.part;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** One part of the benchmark. It checks its own results, and throws if they are wrong. */
public interface BenchSection {

  /** Measures, telling {@code progress} what it is doing in a few words at a time. */
  List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException;
}
