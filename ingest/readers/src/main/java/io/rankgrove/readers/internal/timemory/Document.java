package io.rankgrove.readers.internal.timemory;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Walks a file down to each component's header and ranks, in every layout:
 *
 * <pre>
 * timemory.ID.{header, ranks: [{rank, graph: [record]}]}     flat
 * timemory.ID.{header, mpi|upcxx|graph: [[tree]]}            trees, by rank
 * timemory.ID.{header, graph: [record or tree]}              one process
 * timemory.ranks: [{rank, header, graph: [record]}]          flat, before version 3.2
 * </pre>
 */
record Document(JsonParser parser, Limits limits) {
  /** The key of the one component of a file from before version 3.2, which gives it none. */
  static final String UNNAMED = "";

  private static final Set<String> HEADER =
      Set.of(
          "properties",
          "type",
          "description",
          "unit_value",
          "unit_repr",
          "thread_scope_only",
          "thread_count",
          "mpi_size",
          "upcxx_size",
          "process_count",
          "num_ranks",
          "concurrency");
  private static final Set<String> DATA = Set.of("ranks", "graph", "mpi", "upcxx", "upc");

  /** Takes what the file holds of one component. */
  interface Visitor {
    MeasurementReader measurements();

    default void header(String field, Object value) {}

    void rank(int rank, List<TimemoryRecord> regions);
  }

  /**
   * Reads the file to its end.
   *
   * @param visitors gives the visitor for a component's key, or nothing to skip the component
   */
  static void walk(Input input, Function<String, Optional<Visitor>> visitors) throws IOException {
    Json.read(
        input,
        parser -> {
          Json.expectObject(parser, "a timemory file");
          while (Json.nextField(parser)) {
            if (parser.currentName().equals("timemory")) {
              new Document(parser, input.limits()).readComponents(visitors);
            } else {
              parser.skipChildren();
            }
          }
          return input;
        });
  }

  private void readComponents(Function<String, Optional<Visitor>> visitors) throws IOException {
    Json.expectObject(parser, "'timemory'");
    Set<String> keys = new HashSet<>();
    while (Json.nextField(parser)) {
      String key = parser.currentName();
      if (!keys.add(key)) {
        throw Json.problem(parser, "the component '" + key + "' occurs twice");
      }
      if (key.equals("ranks") && parser.isExpectedStartArrayToken()) {
        Optional<Visitor> visitor = visitors.apply(UNNAMED);
        if (visitor.isPresent()) {
          readFlatRanks(visitor.get());
        }
      } else if (parser.isExpectedStartObjectToken() && !key.equals(UNNAMED)) {
        Optional<Visitor> visitor = visitors.apply(key);
        if (visitor.isPresent()) {
          readComponent(visitor.get());
        }
      }
      parser.skipChildren();
    }
  }

  /** A run that used both MPI and UPC++ lists the same trees under each; the first list counts. */
  private void readComponent(Visitor visitor) throws IOException {
    boolean hasData = false;
    while (Json.nextField(parser)) {
      String field = parser.currentName();
      if (hasData || !DATA.contains(field) || !parser.isExpectedStartArrayToken()) {
        readHeaderField(visitor);
      } else {
        hasData = true;
        if (field.equals("ranks")) {
          readFlatRanks(visitor);
        } else {
          readGraphs(visitor);
        }
      }
    }
  }

  private void readFlatRanks(Visitor visitor) throws IOException {
    for (int position = 0; Json.nextItem(parser); position++) {
      Json.expectObject(parser, "an item of 'ranks'");
      int rank = position;
      List<TimemoryRecord> regions = List.of();
      while (Json.nextField(parser)) {
        if (parser.currentName().equals("rank")) {
          rank = RegionReader.index(parser, "'rank'");
        } else if (parser.currentName().equals("graph")) {
          regions = readList(visitor, "'graph'");
        } else {
          readHeaderField(visitor);
        }
      }
      visitor.rank(rank, regions);
    }
  }

  private void readGraphs(Visitor visitor) throws IOException {
    if (parser.nextToken() != JsonToken.START_ARRAY) {
      visitor.rank(0, RegionReader.read(parser, visitor.measurements(), limits));
      return;
    }
    int rank = 0;
    do {
      visitor.rank(rank++, readList(visitor, "a rank's trees"));
    } while (Json.nextItem(parser));
  }

  private List<TimemoryRecord> readList(Visitor visitor, String what) throws IOException {
    Json.expectList(parser, what);
    parser.nextToken();
    return RegionReader.read(parser, visitor.measurements(), limits);
  }

  private void readHeaderField(Visitor visitor) throws IOException {
    if (HEADER.contains(parser.currentName())) {
      visitor.header(parser.currentName(), SmallJson.read(parser));
    } else {
      parser.skipChildren();
    }
  }
}
