package io.rankgrove.readers.internal.v8;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.LeftOut;
import io.rankgrove.readers.internal.ProcessFormat;
import io.rankgrove.readers.internal.calls.OneProcess;
import io.rankgrove.readers.internal.calls.StackTree;
import java.io.IOException;
import java.util.OptionalInt;

/** The {@code .cpuprofile} of Node.js, Deno and Chrome, which holds one thread. */
public final class CpuProfileFormat implements ProcessFormat {
  private static final Metric TIME = Metric.exclusive("time", "usec");

  @Override
  public String name() {
    return "cpuprofile";
  }

  /** A writer may put the samples first, and so push the nodes out of the file's head. */
  @Override
  public boolean recognises(Input input) {
    return input.hasJsonKey("/nodes/*/callFrame")
        || input.hasJsonKey("/timeDeltas")
        || (input.hasJsonKey("/samples")
            && input.fileName().endsWith(".cpuprofile")
            && !input.hasJsonKey("/head"));
  }

  @Override
  public void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    CpuProfile profile = new CpuProfile(input.limits());
    StackTree tree = new StackTree(input.limits());
    LeftOut leftOut = new LeftOut();
    Json.read(input, profile::read).addTo(tree, TIME, leftOut);
    if (tree.metrics().isEmpty()) {
      throw new BadInputException(
          leftOut.isEmpty() ? "the profile has no samples; record for longer" : leftOut.toString());
    }
    leftOut.warn(OneProcess.subject("profile", rank), out);
    if (tree.metrics().contains(TIME)) {
      out.metadata(Fragment.DEFAULT_METRIC, TIME.name());
    }
    OneProcess.send(rank, tree.shape(), tree.columns(tree.metrics()), out);
  }
}
