package io.rankgrove.readers.internal.gprof2dot;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ProcessFormat;
import io.rankgrove.readers.internal.calls.CallGraph;
import io.rankgrove.readers.internal.calls.Callee;
import java.io.IOException;
import java.io.Reader;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/** A directed graph whose nodes have their measurements in their labels. */
public final class Gprof2dotFormat implements ProcessFormat {
  @Override
  public String name() {
    return "gprof2dot";
  }

  /** Other graphs have neither the spacing that gprof2dot sets nor a share in a label. */
  @Override
  public boolean recognises(Input input) {
    String text = input.head().text();
    return text.contains("digraph")
        && Pattern.compile("(?m)^\\h*+(strict\\h++)?digraph\\b").matcher(text).find()
        && Pattern.compile("nodesep=0\\.125|\\\\n\\(?[\\d.]++%").matcher(text).find();
  }

  @Override
  public void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    CallGraph<String> graph = new CallGraph<>(input.limits(), id -> Callee.function(id, Map.of()));
    try (Reader text = input.text()) {
      DotTokens tokens = new DotTokens(text, input.limits());
      tokens.skip("strict");
      tokens.expect("digraph");
      if (!tokens.skip("{")) {
        tokens.identifier();
        tokens.expect("{");
      }
      while (!tokens.skip("}")) {
        statement(tokens, graph);
        tokens.skip(";");
      }
      if (!tokens.atEnd()) {
        throw tokens.unexpected("the end of the file after the graph");
      }
    }
    if (graph.lacksValues()) {
      throw new BadInputException(
          "no node's label holds a time, so gprof2dot did not write this graph");
    }
    graph.send(rank, out);
  }

  private static void statement(DotTokens tokens, CallGraph<String> graph) throws IOException {
    if (tokens.skip("graph") || tokens.skip("node") || tokens.skip("edge")) {
      attributes(tokens);
      return;
    }
    String id = tokens.identifier();
    if (tokens.skip("=")) {
      tokens.identifier();
    } else if (tokens.skip("->")) {
      do {
        String callee = tokens.identifier();
        graph.call(id, callee);
        id = callee;
      } while (tokens.skip("->"));
      attributes(tokens);
    } else {
      describe(id, attributes(tokens), graph);
    }
  }

  private static void describe(String id, Map<String, String> attributes, CallGraph<String> graph) {
    String label = attributes.get("label");
    if (label != null) {
      NodeLabel node = NodeLabel.parse(id, label, attributes.getOrDefault("tooltip", ""));
      graph.describe(id, node.function(), node.values(), node.calls());
    }
  }

  private static Map<String, String> attributes(DotTokens tokens) throws IOException {
    Map<String, String> attributes = new HashMap<>();
    while (tokens.skip("[")) {
      while (!tokens.skip("]")) {
        String name = tokens.identifier();
        tokens.expect("=");
        attributes.put(name, tokens.identifier());
        if (!tokens.skip(",")) {
          tokens.skip(";");
        }
      }
    }
    return attributes;
  }
}
