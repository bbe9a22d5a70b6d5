package io.rankgrove.readers.internal.nsight;

import io.rankgrove.readers.internal.Sqlite;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.StackTree;
import io.rankgrove.readers.internal.trace.Lane;
import io.rankgrove.readers.internal.trace.Trace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Reads the CPU samples. A row without cycles is a context switch, and no sample. */
final class SampleTables {
  private final Trace trace;
  private final Map<Long, Lane> threads = new HashMap<>();
  private final List<Callee> stack = new ArrayList<>();
  private long current = -1;

  private SampleTables(Trace trace) {
    this.trace = trace;
  }

  /** Launchers and shells are sampled too, so only the wanted processes count. */
  static void read(Sqlite database, Strings strings, Predicate<String> isWanted, Trace trace)
      throws IOException {
    SampleTables samples = new SampleTables(trace);
    database.forEach(
        "COMPOSITE_EVENTS",
        "id, globalTid",
        "WHERE cpuCycles > 0",
        row -> {
          Lane thread = GlobalIds.thread(row.getLong(2));
          if (isWanted.test(thread.process())) {
            samples.threads.put(row.getLong(1), thread);
          } else {
            trace.leftOut().count("samples of processes without ranges are left out", 1);
          }
        });
    database.forEach(
        "SAMPLING_CALLCHAINS",
        "id, symbol, module",
        "ORDER BY id, stackDepth DESC",
        row -> {
          if (row.getLong(1) != samples.current) {
            samples.addCurrent();
            samples.current = row.getLong(1);
          }
          samples.stack.add(callee(strings.at(row, 2), strings.at(row, 3)));
        });
    samples.addCurrent();
    samples.threads.values().forEach(samples::add);
  }

  /** A frame without a symbol has its address for a name, which differs in every process. */
  private static Callee callee(String symbol, String module) {
    return Callee.inModule(symbol.startsWith("0x") ? "" : symbol, module);
  }

  private void addCurrent() {
    Lane thread = stack.isEmpty() ? null : threads.remove(current);
    if (thread != null) {
      add(thread);
    }
    stack.clear();
  }

  private void add(Lane thread) {
    StackTree tree = trace.samplesOf(thread);
    tree.add(tree.leaf(stack), StackTree.SAMPLES, 1);
  }
}
