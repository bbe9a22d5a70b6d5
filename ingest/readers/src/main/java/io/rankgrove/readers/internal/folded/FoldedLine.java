package io.rankgrove.readers.internal.folded;

import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.Decimals;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.StackTree;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The two parts of a line. py-spy writes an empty stack for a thread that ran no Python. */
record FoldedLine(String stack, double count) {
  private static final Pattern PROCESS = Pattern.compile("process \\d+:\"");

  /** Nothing unless the text ends in white space and a finite number. */
  static Optional<FoldedLine> parse(String text) {
    String line = text.stripTrailing();
    int gap = Math.max(line.lastIndexOf(' '), line.lastIndexOf('\t'));
    double count =
        gap < 0 ? Double.NaN : Decimals.parse(line.substring(gap + 1)).orElse(Double.NaN);
    return Double.isNaN(count)
        ? Optional.empty()
        : Optional.of(new FoldedLine(line.substring(0, gap).strip(), count));
  }

  /** Adds the stack to a tree. Hatchet puts a space after each semicolon, which is dropped. */
  int leafIn(StackTree tree) {
    if (stack.isEmpty()) {
      return tree.leaf(List.of());
    }
    int position = Shape.ROOT;
    for (int start = 0, end; start <= stack.length(); start = end + 1) {
      end = endOfFrame(start);
      end = end < 0 ? stack.length() : end;
      position = tree.child(position, Callee.named(stack.substring(start, end).strip()));
    }
    return position;
  }

  /** py-spy's frame for a process quotes its command line, which may have semicolons. */
  private int endOfFrame(int start) {
    int end = stack.indexOf(';', start);
    boolean isProcess =
        end > 0
            && stack.startsWith("process ", start)
            && PROCESS.matcher(stack).region(start, end).lookingAt();
    if (!isProcess) {
      return end;
    }
    int quote = stack.indexOf("\";", start);
    return quote < 0 ? -1 : quote + 1;
  }
}
