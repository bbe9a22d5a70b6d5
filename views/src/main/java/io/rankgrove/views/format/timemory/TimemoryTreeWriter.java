package io.rankgrove.views.format.timemory;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.internal.timemory.Component;
import io.rankgrove.readers.internal.timemory.SmallJson;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * timemory's tree layout: a tree per rank with its threads merged. Exclusive values are derived
 * after that merge, as timemory derives them, so they can be negative where workers ran.
 */
public final class TimemoryTreeWriter {
  private static final int ROOT = Graph.NO_PARENT;
  private static final RecordKey ROOT_KEY = new RecordKey(-1, 0, 0, "unknown-hash=0");
  private static final Pattern THREAD_ID = Pattern.compile("\\d{1,9}");

  private final JsonGenerator json;
  private final ComponentRows rows;
  private final Graph graph;
  private final RecordKey[] keys;
  private final EntryWriter entries;
  private boolean firstTree = true;

  /**
   * A node with its threads merged.
   *
   * @param nearestWithValues the exclusive totals that its children are taken out of: its own, or
   *     an ancestor's if it has no values
   */
  private record Branch(
      int node,
      RecordTotals inclusive,
      RecordTotals exclusive,
      RecordTotals nearestWithValues,
      Set<Integer> threads) {}

  private TimemoryTreeWriter(JsonGenerator json, ComponentRows rows, RecordKey[] keys) {
    this.json = json;
    this.rows = rows;
    this.keys = keys;
    graph = rows.frame().graph();
    entries = new EntryWriter(json, rows.component());
  }

  /** Writes and flushes, and leaves the stream open. */
  public static void write(GraphFrame frame, OutputStream out) throws IOException {
    TimemoryDocument.write(
        frame, out, (json, rows, keys) -> new TimemoryTreeWriter(json, rows, keys).writeRanks());
  }

  /** A list's position is its rank, so a rank without values gets a bare root. */
  private void writeRanks() throws IOException {
    json.writeArrayFieldStart(rows.frame().rows().hasRanks() ? "mpi" : "graph");
    int position = 0;
    for (Iterator<ComponentRows.Rank> ranks = rows.ranks(); ranks.hasNext(); position++) {
      ComponentRows.Rank rank = ranks.next();
      for (; position < rank.rank(); position++) {
        writeTree(branches(Map.of()));
      }
      writeTree(branches(rank.threadsByNode()));
    }
    json.writeEndArray();
  }

  /** The root, and then the nodes in pre-order. */
  private Collection<Branch> branches(
      Map<Integer, SortedMap<Integer, RecordTotals>> threadsByNode) {
    Map<Integer, Branch> branches = new LinkedHashMap<>();
    RecordTotals aboveAll = none();
    branches.put(ROOT, new Branch(ROOT, none(), aboveAll, aboveAll, Set.of()));
    threadsByNode.forEach(
        (node, threads) -> {
          RecordTotals inclusive = none();
          threads.values().forEach(inclusive::add);
          RecordTotals exclusive = none().add(inclusive);
          RecordTotals above = requireNonNull(branches.get(graph.parent(node))).nearestWithValues();
          above.subtract(inclusive);
          branches.put(
              node,
              new Branch(
                  node,
                  inclusive,
                  exclusive,
                  threads.isEmpty() ? above : exclusive,
                  threads.keySet()));
        });
    return branches.values();
  }

  private void writeTree(Collection<Branch> branches) throws IOException {
    json.writeStartArray();
    int openLevels = 0;
    for (Branch branch : branches) {
      int level = branch.node() == ROOT ? 0 : graph.depth(branch.node()) + 1;
      close(openLevels - level);
      json.writeStartObject();
      if (firstTree) {
        json.writeNumberField("cereal_class_version", 0);
        firstTree = false;
      }
      writeNode(branch);
      json.writeArrayFieldStart("children");
      openLevels = level + 1;
    }
    close(openLevels);
    json.writeEndArray();
  }

  private void close(int levels) throws IOException {
    for (int level = 0; level < levels; level++) {
      json.writeEndArray();
      json.writeEndObject();
    }
  }

  private void writeNode(Branch branch) throws IOException {
    boolean root = branch.node() == ROOT;
    RecordKey key = root ? ROOT_KEY : keys[branch.node()];
    json.writeObjectFieldStart("node");
    TimemoryDocument.writeHash(json, "hash", key.hash());
    json.writeStringField("prefix", key.label());
    json.writeFieldName("tid");
    SmallJson.write(json, threadIds(branch));
    json.writeFieldName("pid");
    SmallJson.write(json, List.of(0));
    json.writeNumberField("depth", key.depth() + 1);
    json.writeBooleanField("is_dummy", !root && branch.threads().isEmpty());
    writeTotals("inclusive", branch.inclusive());
    writeTotals("exclusive", branch.exclusive());
    json.writeEndObject();
  }

  /** A node that came from a tree file has its values on one thread and names the others. */
  private List<Integer> threadIds(Branch branch) {
    SortedSet<Integer> ids = new TreeSet<>(branch.threads());
    if (branch.node() != ROOT) {
      String named = graph.node(branch.node()).annotations().getOrDefault(Component.THREADS, "");
      THREAD_ID.matcher(named).results().forEach(id -> ids.add(Integer.parseInt(id.group())));
    }
    ids.remove(Location.MERGED);
    return ids.isEmpty() ? List.of(0) : List.copyOf(ids);
  }

  private void writeTotals(String field, RecordTotals totals) throws IOException {
    json.writeObjectFieldStart(field);
    entries.write(totals);
    json.writeEndObject();
  }

  private RecordTotals none() {
    return new RecordTotals(rows.component());
  }
}
