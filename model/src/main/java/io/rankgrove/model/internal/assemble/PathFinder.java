package io.rankgrove.model.internal.assemble;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.frame.Graph;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Finds the node that a user means by a path. Names may contain the marks that separate them. */
public record PathFinder(Graph graph, IntToLongFunction pathIds) {
  private static final List<String> SEPARATORS = List.of("->", ">", "/", ";");
  private static final int SUGGESTED = 5;
  private static final int NAMES_SUGGESTED = 4;

  /** A path from a root wins over paths that only end in the same names. */
  public int find(String given) {
    String text = given.strip();
    boolean isId = text.matches("\\p{XDigit}{16}");
    long pathId = isId ? HexFormat.fromHexDigitsToLong(text) : 0;
    List<Integer> whole = new ArrayList<>();
    List<Integer> ends = new ArrayList<>();
    for (int id = 0; id < graph.size(); id++) {
      int names = namesMatched(text, id);
      if (names > graph.depth(id) || (isId && pathIds.applyAsLong(id) == pathId)) {
        whole.add(id);
      } else if (names > 0) {
        ends.add(id);
      }
    }
    List<Integer> found = whole.isEmpty() ? ends : whole;
    if (found.isEmpty()) {
      throw new BadInputException(
              "no call path ends in '"
                  + text
                  + "'; join names as in 'main > solve', or list them without a path")
          .forOption("path");
    }
    if (found.size() > 1) {
      List<String> some = found.stream().limit(SUGGESTED).map(this::describe).toList();
      throw new BadInputException(
              "%d call paths end in '%s'; give more of the one you mean, or its id: %s"
                  .formatted(found.size(), text, String.join(", ", some)))
          .forOption("path");
    }
    return found.get(0);
  }

  /** How many names of the node's path, from its end, make up the text; 0 if they do not. */
  private int namesMatched(String text, int node) {
    int end = text.length();
    for (int at = node, names = 1;
        at != Graph.NO_PARENT && end > 0;
        at = graph.parent(at), names++) {
      String name = graph.node(at).name().strip();
      if (!text.startsWith(name, end - name.length())) {
        return 0;
      }
      if (end == name.length()) {
        return names;
      }
      end = beforeSeparator(text, end - name.length());
    }
    return 0;
  }

  /** Where the name before this position ends; 0 if no separator stands there. */
  private static int beforeSeparator(String text, int position) {
    int end = beforeSpaces(text, position);
    for (String separator : SEPARATORS) {
      if (text.startsWith(separator, end - separator.length())) {
        return beforeSpaces(text, end - separator.length());
      }
    }
    return 0;
  }

  private static int beforeSpaces(String text, int position) {
    int end = position;
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return end;
  }

  private String describe(int id) {
    List<String> path = graph.path(id);
    return String.join(" > ", path.subList(Math.max(0, path.size() - NAMES_SUGGESTED), path.size()))
        + " ("
        + HexFormat.of().toHexDigits(pathIds.applyAsLong(id))
        + ")";
  }
}
