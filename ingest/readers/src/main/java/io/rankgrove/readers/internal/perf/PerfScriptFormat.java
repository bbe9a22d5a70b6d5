package io.rankgrove.readers.internal.perf;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Lines;
import io.rankgrove.readers.internal.ProcessFormat;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;

/** A line for each sample, and below it a line for each frame from the innermost. */
public final class PerfScriptFormat implements ProcessFormat {
  /** perf's own messages may stand before the first sample. */
  private static final int LINES_LOOKED_AT = 40;

  @Override
  public String name() {
    return "perf";
  }

  /** A kernel's trace and many a log have such times, but no frames. */
  @Override
  public boolean recognises(Input input) {
    List<String> lines =
        input
            .head()
            .text()
            .lines()
            .filter(PerfScriptFormat::hasContent)
            .limit(LINES_LOOKED_AT)
            .toList();
    for (int at = 0; at < lines.size(); at++) {
      String next = at + 1 < lines.size() ? lines.get(at + 1) : "";
      if (SampleLine.parse(lines.get(at))
          .filter(sample -> isFrame(sample.rest()) || isFrame(next))
          .isPresent()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    SampleFolder samples = new SampleFolder(input.limits());
    try (Lines lines = input.lines()) {
      for (String line = lines.next(); line != null; line = lines.next()) {
        try {
          if (hasContent(line)) {
            samples.add(line, lines);
          }
        } catch (BadInputException e) {
          throw lines.problem(e);
        }
      }
    }
    samples.send(rank, out);
  }

  private static boolean isFrame(String text) {
    return text.stripTrailing().endsWith(")") && FrameLine.parse(text).isPresent();
  }

  private static boolean hasContent(String line) {
    return !line.isBlank() && !line.startsWith("#");
  }
}
