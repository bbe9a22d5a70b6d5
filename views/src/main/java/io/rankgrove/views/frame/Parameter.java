package io.rankgrove.views.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.views.format.OutputFormat;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.text.ColorScale;
import java.util.List;

/** The words of a request: options of {@code show}, and query parameters of the HTTP API. */
public enum Parameter {
  LAST(Role.STRETCH, "TIME", "Only this much before the job's newest data, such as 5m."),
  SINCE(
      Role.STRETCH,
      "MOMENT",
      "From 14:30, 2026-03-01T13:30:00Z, 10m before the newest data, or start+10m."),
  UNTIL(Role.STRETCH, "MOMENT", "Up to such a moment."),

  RANK(Role.STEP, "N", "Keep one rank."),
  THREAD(Role.STEP, "N", "Keep one thread."),
  COLLAPSE(Role.STEP, "threads|ranks|all", "Merge locations as timemory does."),
  REDUCE(Role.STEP, "FUNCTION", "One row per node: mean, median, min, max or sum."),
  WHERE(Role.STEP, "CONDITION", "Keep the rows that meet a condition, such as 'time > 5'."),
  QUERY(Role.STEP, "TEXT", "Keep the nodes on call paths that match: MATCH ... or JSON."),
  SQUASH(Role.STEP, "", "Remove nodes without rows, and merge equal siblings."),
  GROUP_BY(Role.STEP, "COLUMN", "One node per value of a column, such as name or file."),
  COLUMNS(Role.STEP, "A,B", "Keep only these columns."),
  UPDATE_INCLUSIVE(Role.STEP, "", "Compute inclusive metrics from exclusive ones."),
  UPDATE_EXCLUSIVE(Role.STEP, "", "Compute exclusive metrics from inclusive ones."),
  SUBTREE_SUM(Role.STEP, "COLUMN[=NEW]", "Add descendants, a shared one once per path."),
  SUBGRAPH_SUM(Role.STEP, "COLUMN[=NEW]", "Add descendants, each once."),
  UNIFY(Role.STEP, "SOURCE", "Add the nodes of another source, and mark one-sided ones."),
  PLUS(Role.STEP, "SOURCE", "Add another source."),
  MINUS(Role.STEP, "SOURCE", "Subtract another source."),
  TIMES(Role.STEP, "SOURCE", "Multiply by another source."),
  OVER(Role.STEP, "SOURCE", "Divide by another source."),

  MATCH(
      Role.MODIFIER,
      "any|all",
      "Keep whole nodes, where a test holds on any or all of their rows."),
  NO_SQUASH(Role.MODIFIER, "", "Leave the graph whole when filtering."),
  KEEP_INCLUSIVE(Role.MODIFIER, "", "Do not compute inclusive values anew in a squash."),
  AGGREGATE(
      Role.MODIFIER, "[COLUMN=]FUNCTION", "How rows combine in a group or a sum (default: sum)."),

  FORMAT(Role.OUTPUT, "FORMAT", "One of " + EnumWords.listed(OutputFormat.values()) + "."),
  METRIC(Role.OUTPUT, "COLUMN", "Write this column. May be repeated."),
  LIST_METRICS(Role.OUTPUT, "", "List the columns in place of the rows."),
  DEPTH(Role.OUTPUT, "N", "Draw this many levels."),
  THRESHOLD(Role.OUTPUT, "SHARE", "Hide nodes below this share of the largest value: 0.05 or 5%."),
  PRECISION(Role.OUTPUT, "N", "Decimals in a tree (default: 3)."),
  NAME_COLUMN(Role.OUTPUT, "COLUMN", "What to call a node (default: name)."),
  CONTEXT_COLUMN(Role.OUTPUT, "COLUMN", "What follows the name (default: file)."),
  ANNOTATION_COLUMN(Role.OUTPUT, "COLUMN", "What stands in brackets before the name."),
  EXPAND_NAMES(Role.OUTPUT, "", "Do not shorten long names."),
  NO_HEADER(Role.OUTPUT, "", "Leave out the lines above a tree."),
  COLOR(
      Role.OUTPUT, "auto|always|never", "Colour a tree (default: on a terminal, unless NO_COLOR)."),
  COLOR_SCALE(Role.OUTPUT, "SCALE", "One of " + EnumWords.listed(ColorScale.values()) + "."),
  COLOR_RANGE(Role.OUTPUT, "LOW:HIGH", "The values at the scale's ends; either may be left out."),
  INVERT_COLORS(Role.OUTPUT, "", "Turn the scale round.");

  /** What a parameter acts on. */
  public enum Role {
    /** Chooses a stretch of a job's time, before any step. */
    STRETCH,
    /** Changes the frame, in the order given. */
    STEP,
    /** Changes the step before it, and those steps that have no such modifier of their own. */
    MODIFIER,
    OUTPUT
  }

  private final Role role;
  private final String valueLabel;
  private final String description;

  Parameter(Role role, String valueLabel, String description) {
    this.role = role;
    this.valueLabel = valueLabel;
    this.description = description;
  }

  /**
   * The parameter with this {@link #word}.
   *
   * @throws BadInputException listing the known ones, if there is none
   */
  public static Parameter named(String word) {
    return EnumWords.named(values(), word)
        .orElseThrow(
            () ->
                new BadInputException(
                    "no parameter is named '%s'; the known ones are: %s"
                        .formatted(word, EnumWords.listed(values()))));
  }

  /** Its name in a URL, and after two dashes on the command line. */
  public String word() {
    return EnumWords.of(this);
  }

  public Role role() {
    return role;
  }

  /** What its value stands for; empty for a flag. */
  public String valueLabel() {
    return valueLabel;
  }

  /** The words that its value may be, where {@link #valueLabel} does not spell them out. */
  public List<String> choices() {
    return switch (this) {
      case REDUCE, AGGREGATE -> EnumWords.all(Aggregate.values());
      case FORMAT -> EnumWords.all(OutputFormat.values());
      case COLOR_SCALE -> EnumWords.all(ColorScale.values());
      default -> List.of();
    };
  }

  public String description() {
    return description;
  }

  /** Whether its value names another source. */
  public boolean takesSource() {
    return valueLabel.equals("SOURCE");
  }
}
