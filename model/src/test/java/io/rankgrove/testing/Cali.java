package io.rankgrove.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Writes small {@code .cali} streams for tests. */
public final class Cali {
  private static final int INT = 1;
  private static final int STRING = 3;
  private static final int DOUBLE = 5;

  private final StringBuilder text = new StringBuilder();
  private final Map<String, Integer> ids = new HashMap<>();
  private int next = 12;
  private int globals = -1;

  public Cali() {
    attribute("attribute.alias", STRING, 64);
    attribute("attribute.unit", STRING, 64);
    attribute("region", STRING, 268);
    attribute("mpi.rank", INT, 77);
  }

  /**
   * A run as Spot writes it, in which {@code solve} takes this long on the slowest of four ranks.
   */
  public static Cali spot(int problemSize, double slowest) {
    String time = "#inclusive#sum#time.duration";
    Cali run =
        new Cali()
            .metric("min" + time, "Min time/rank", "sec")
            .metric("max" + time, "Max time/rank", "sec")
            .metric("avg" + time, "Avg time/rank", "sec")
            .metric("sum" + time, "Total time", "sec")
            .global("jobsize", 4)
            .global("problem_size", problemSize);
    BiConsumer<String, double[]> add =
        (path, v) ->
            run.add(
                path,
                "spot.channel",
                "regionprofile",
                "min" + time,
                v[0],
                "avg" + time,
                v[1],
                "max" + time,
                v[2],
                "sum" + time,
                v[3]);
    add.accept("main", new double[] {20, 20, 20, 80});
    add.accept("main/solve", new double[] {2, (6 + slowest) / 4, slowest, 6 + slowest});
    add.accept("main/write", new double[] {1, 2, 3, 4});
    return run.add("main/solve", "spot.channel", "timeseries", "sum" + time, 1000);
  }

  public Cali metric(String name, String alias, String unit) {
    int described = node("attribute.alias", alias, node("attribute.unit", unit, DOUBLE));
    attribute(name, described, 65);
    return this;
  }

  public Cali global(String name, Object value) {
    attribute(name, STRING, 512);
    globals = node(name, value, globals);
    return this;
  }

  /** A record at regions joined by slashes, then names and values. Text goes into the tree. */
  public Cali add(String path, Object... pairs) {
    int at = -1;
    for (String region : path.isEmpty() ? new String[0] : path.split("/", -1)) {
      at = node("region", region, at);
    }
    StringBuilder attributes = new StringBuilder();
    StringBuilder data = new StringBuilder();
    for (int i = 0; i < pairs.length; i += 2) {
      String name = (String) pairs[i];
      if (pairs[i + 1] instanceof String label) {
        attribute(name, STRING, 76);
        at = node(name, label, at);
      } else {
        attributes.append('=').append(attribute(name, DOUBLE, 65));
        data.append('=').append(pairs[i + 1]);
      }
    }
    text.append(
        "__rec=ctx" + (at < 0 ? "" : ",ref=" + at) + ",attr" + attributes + ",data" + data + "\n");
    return this;
  }

  public Path write(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(
        file, text + "__rec=globals" + (globals < 0 ? "" : ",ref=" + globals) + "\n");
  }

  private int attribute(String name, int type, int properties) {
    if (!ids.containsKey(name)) {
      ids.put(name, node(8, name, node(10, properties, type)));
    }
    return ids.get(name);
  }

  private int node(String attribute, Object data, int parent) {
    return node(ids.get(attribute), data, parent);
  }

  private int node(int attribute, Object data, int parent) {
    String escaped = data.toString().replaceAll("[\\\\,=]", "\\\\$0").replace("\n", "\\n");
    text.append("__rec=node,id=" + next + ",attr=" + attribute + ",data=" + escaped);
    text.append(parent < 0 ? "\n" : ",parent=" + parent + "\n");
    return next++;
  }
}
