package io.rankgrove.readers.internal;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Takes out of a name what its tool puts in for one process, thread, step or call, so that ranks
 * and runs share their paths.
 */
public final class StableNames {
  /** Every step of the PyTorch profiler, as its own tables name them. */
  public static final String STEP = "ProfilerStep*";

  /** The pattern is tried only on names that have the marker, which few do. */
  private record Rule(String marker, Pattern pattern, String replacement) {
    Rule(String marker, String regex, String replacement) {
      this(marker, Pattern.compile(regex), replacement);
    }
  }

  private static final List<Rule> RULES =
      List.of(
          // Python: <built-in method conv2d of type object at 0x7f11aa000000>
          new Rule(" at 0x", " at 0x\\p{XDigit}++(?=>)", ""),
          // PyTorch's emit_nvtx: aten::mm, seq = 7, op_id = 312
          new Rule(
              "=",
              ", (?:stashed seq ?= ?|(?:seq|op_id) = )\\d++|, input_op_ids = \\[[^]\\[]*+]",
              ""),
          // Its older form has no spaces, like a sequence length in a user's own name.
          new Rule("aten::", ", seq=\\d++", ""),
          new Rule("ProfilerStep#", "^ProfilerStep#\\d++", STEP),
          // The JVM's hidden classes: App$$Lambda$14/0x00007f3c8c001000.run
          new Rule(
              "$$Lambda", "(?<=\\$\\$Lambda)(?:\\$\\d++)?(?:[+./](?:0x\\p{XDigit}++|\\d++))*+", ""),
          new Rule("0x", "(?<=\\w)[+./]0x\\p{XDigit}{16}(?:[./]\\d++)?(?=\\.)", ""),
          // py-spy: process 4711:"python train.py --local-rank=1", thread (0x7F3C): MainThread
          new Rule("process ", "(?s)^process \\d++:\".*", "process"),
          new Rule("thread (", "^thread \\((?:0x\\p{XDigit}++|\\d++)\\)", "thread"),
          new Rule("0x", "^0x\\p{XDigit}{9,16}(?= \\()", "[unknown]"),
          // async-profiler: [main tid=4712]
          new Rule(" tid=", " tid=\\d++(?=]$)", ""),
          new Rule("[tid=", "^\\[tid=\\d++]$", "[thread]"));

  private StableNames() {}

  public static String of(String name) {
    String stable = name;
    for (Rule rule : RULES) {
      if (stable.contains(rule.marker)) {
        stable = rule.pattern.matcher(stable).replaceAll(rule.replacement);
      }
    }
    return stable;
  }
}
