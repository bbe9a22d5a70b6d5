package io.rankgrove.readers.internal.hatchet;

import io.rankgrove.model.Metric;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.SingleFileFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Nested nodes, each with a {@code frame}, {@code metrics} and {@code children}. */
public final class LiteralFormat implements SingleFileFormat {
  @Override
  public String name() {
    return "literal";
  }

  @Override
  public boolean recognises(Input input) {
    return Stream.of("/*/frame", "/*/metrics", "/*/children").anyMatch(input::hasJsonKey);
  }

  @Override
  public boolean isUnmistakable(Input recognised) {
    return recognised.hasJsonKey("/*/frame/name")
        || Stream.of("/*/metrics", "/*/children").allMatch(recognised::hasJsonKey);
  }

  @Override
  public void read(Input input, ReadOptions options, FragmentMaker out) throws IOException {
    RowTable table = new RowTable(options.limits());
    List<Vertex> roots = Json.read(input, parser -> new LiteralParser(parser, table).roots());
    table.checkNumeric(column -> true);
    Function<String, Metric> declare = name -> TableFragments.listed(name, Set.of(), Set.of(), "");
    TableFragments.send(roots, table, List.of("node"), declare, Map.of(), options, out);
  }
}
