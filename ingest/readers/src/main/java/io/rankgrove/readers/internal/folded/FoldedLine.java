package io.rankgrove.readers.internal.folded;

import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.StackTree;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The two parts of a line. py-spy writes an empty stack for a thread that ran no Python. */
record FoldedLine(String stack, double count) {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?+\\d++)?+");

  /** Nothing unless the text ends in white space and a finite number. */
  static Optional<FoldedLine> parse(String text) {
    String line = text.stripTrailing();
    int start = line.length();
    while (start > 0 && !Character.isWhitespace(line.charAt(start - 1)) && line.charAt(start - 1) != ';') {
      start--;
    }
    if (start == 0 || line.charAt(start - 1) == ';' || !NUMBER.matcher(line).region(start, line.length()).matches()) {
      return Optional.empty();
    }
    double count = Double.parseDouble(line.substring(start));
    return Double.isFinite(count)
        ? Optional.of(new FoldedLine(line.substring(0, start).strip(), count))
        : Optional.empty();
  }

  /** Adds the stack to a tree. Hatchet puts a space after each semicolon, which is dropped. */
  int leafIn(StackTree tree) {
    if (stack.isEmpty()) {
      return tree.leaf(List.of());
    }
    int position = Shape.ROOT;
    for (int start = 0, end; start <= stack.length(); start = end + 1) {
      end = stack.indexOf(';', start);
      end = end < 0 ? stack.length() : end;
      position = tree.child(position, Callee.named(stack.substring(start, end).strip()));
    }
    return position;
  }
}
