package io.rankgrove.readers.internal.folded;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.FileHead;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Lines;
import io.rankgrove.readers.internal.ProcessFormat;
import io.rankgrove.readers.internal.calls.OneProcess;
import io.rankgrove.readers.internal.calls.StackTree;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** A line per stack: its frames from the outermost with {@code ;} between, a space and a number. */
public final class FoldedFormat implements ProcessFormat {
  /** As in prose, in a shell script or in a terminal's code for a colour. */
  private static final Pattern LOOSE_SEMICOLON = Pattern.compile(";\\s|\\e");

  @Override
  public String name() {
    return "folded";
  }

  /**
   * Many a log has a line that ends in a number, so most lines must, and some must have several
   * frames. A few faulty lines are left for the reader, which can say where they are.
   */
  @Override
  public boolean recognises(Input input) {
    FileHead head = input.head();
    String text = head.text();
    if (text.chars().anyMatch(c -> c < '\t')) {
      return false;
    }
    int end = head.isWholeFile() ? text.length() : text.lastIndexOf('\n');
    if (end < 0) {
      return text.indexOf(';') > 0 && text.charAt(0) != '{' && !text.startsWith("<?");
    }
    List<String> lines =
        text.substring(0, end).lines().filter(line -> !line.isBlank() && !isComment(line)).toList();
    List<FoldedLine> stacks =
        lines.stream().flatMap(line -> FoldedLine.parse(line).stream()).toList();
    if (stacks.stream().anyMatch(line -> line.stack().contains(";"))) {
      return 2 * stacks.size() >= lines.size();
    }
    // A list of hosts with their slots looks like stacks of one frame.
    boolean meant = input.isPiped() || input.fileName().matches("(?is).*(fold|collapse|stack).*");
    return meant && !stacks.isEmpty() && stacks.size() == lines.size();
  }

  @Override
  public boolean isUnmistakable(Input recognised) {
    List<String> joined = recognised.head().text().lines().filter(l -> l.contains(";")).toList();
    return recognised.fileName().matches("(?is).*(fold|collapse).*")
        || joined.size() > 2 * joined.stream().filter(LOOSE_SEMICOLON.asPredicate()).count();
  }

  @Override
  public void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    StackTree tree = new StackTree(input.limits());
    long stacks = 0;
    boolean twoNumbersEach = true;
    try (Lines lines = input.lines()) {
      for (String text = lines.next(); text != null; text = lines.next()) {
        if (!isComment(text)) {
          FoldedLine line = add(text, tree, lines);
          stacks++;
          twoNumbersEach = twoNumbersEach && FoldedLine.parse(line.stack()).isPresent();
        }
      }
    }
    if (stacks > 1 && twoNumbersEach) {
      out.warn(
          "every stack ends in two numbers, of which the first was taken as part of a name; to"
              + " compare two profiles, give both to diff");
    }
    OneProcess.send(rank, tree.shape(), tree.columns(List.of(StackTree.SAMPLES)), out);
  }

  private static FoldedLine add(String text, StackTree tree, Lines lines) {
    FoldedLine line = FoldedLine.parse(text).orElseThrow(() -> noCount(text, lines));
    try {
      tree.add(line.leafIn(tree), StackTree.SAMPLES, line.count());
      return line;
    } catch (BadInputException e) {
      throw lines.problem(e);
    }
  }

  private static BadInputException noCount(String text, Lines lines) {
    int shown = 40;
    String end = text.length() > shown ? "..." + text.substring(text.length() - shown) : text;
    String remedy =
        lines.isTerminated()
            ? "a line must look like 'main;solve 12'"
            : "the file was cut short or is still being written";
    return lines.problem("'" + end + "' does not end in a space and a number; " + remedy);
  }

  private static boolean isComment(String line) {
    return line.startsWith("# ") || line.strip().equals("#");
  }
}
