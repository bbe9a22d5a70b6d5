package io.rankgrove.bench;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a profile of any size: ranks with the same tree, and one second in each of its leaves. */
enum LargeProfile {
  TIMEMORY("wall.json", "wall_clock", 200) {
    @Override
    void start(Writer out) throws IOException {
      out.write(
          "{\"timemory\":{\"wall_clock\":{\"type\":\"wall\",\"unit_value\":1000000000,"
              + "\"unit_repr\":\"sec\",\"ranks\":[");
    }

    @Override
    void rank(int rank, Writer out) throws IOException {
      out.write((rank == 0 ? "" : ",") + "{\"rank\":" + rank + ",\"graph\":[");
      for (int node = 0; node < NODES; node++) {
        boolean isLeaf = parent(node) != node;
        int seconds = isLeaf ? 1 : LEAVES;
        out.write(
            (node == 0 ? "" : ",")
                + ("{\"hash\":" + (node + 1) + ",\"depth\":" + (isLeaf ? 1 : 0))
                + (",\"prefix\":\"|" + rank + ">>> " + (isLeaf ? "|_" : "") + "region_" + node)
                + ("\",\"entry\":{\"laps\":1,\"value\":" + seconds + "000000000,\"accum\":")
                + (seconds + "000000000,\"repr_data\":" + seconds + ".0},\"stats\":{\"count\":1")
                + (",\"sum\":" + seconds + ".0,\"min\":" + seconds + ".0,\"max\":" + seconds)
                + (".0,\"sqr\":" + seconds * seconds + ".0},\"rolling_hash\":")
                + (node + 1 + (isLeaf ? parent(node) + 1 : 0))
                + "}");
      }
      out.write("]}");
    }

    @Override
    void end(Writer out) throws IOException {
      out.write("]}}}\n");
    }
  },

  CALI("run.cali", "time", 200) {
    private static final int FIRST_REGION = 100;

    @Override
    void start(Writer out) throws IOException {
      out.write(
          """
          __rec=node,id=20,attr=10,data=268,parent=3
          __rec=node,id=21,attr=8,data=region,parent=20
          __rec=node,id=22,attr=10,data=77,parent=1
          __rec=node,id=23,attr=8,data=mpi.rank,parent=22
          __rec=node,id=24,attr=8,data=count,parent=22
          __rec=node,id=25,attr=10,data=65,parent=5
          __rec=node,id=26,attr=8,data=sum#time.duration,parent=25
          __rec=node,id=27,attr=8,data=min#time.duration,parent=25
          __rec=node,id=28,attr=8,data=max#time.duration,parent=25
          """);
      for (int node = 0; node < NODES; node++) {
        String parent = parent(node) == node ? "" : ",parent=" + (FIRST_REGION + parent(node));
        out.write("__rec=node,id=" + (FIRST_REGION + node) + ",attr=21,data=region_" + node);
        out.write(parent + "\n");
      }
    }

    @Override
    void rank(int rank, Writer out) throws IOException {
      for (int node = 0; node < NODES; node++) {
        String seconds = parent(node) == node ? "=0.000000" : "=1.000000";
        out.write("__rec=ctx,ref=" + (FIRST_REGION + node) + ",attr=23=24=26=27=28,data=" + rank);
        out.write("=1" + seconds.repeat(3) + "\n");
      }
    }

    @Override
    void end(Writer out) throws IOException {
      out.write("__rec=globals\n");
    }
  },

  /** A trace is one rank's, so it has steps in place of ranks, and microseconds for seconds. */
  CHROME("trace.json", "time", 500) {
    private static final long START_US = 1_700_000_000_000_000L;

    @Override
    void start(Writer out) throws IOException {
      out.write("{\"traceEvents\":[\n");
    }

    @Override
    void rank(int step, Writer out) throws IOException {
      for (int node = 0; node < NODES; node++) {
        boolean isLeaf = parent(node) != node;
        long event = (long) step * NODES + node;
        out.write("{\"ph\":\"X\",\"cat\":\"cpu_op\",\"name\":\"aten::region_" + node);
        out.write("\",\"pid\":4037,\"tid\":4037,\"ts\":" + (START_US + event - (isLeaf ? 1 : 0)));
        out.write(
            ".125,\"dur\":" + (isLeaf ? 1 : LEAVES) + ".0,\"args\":{\"External id\":" + event);
        out.write(",\"Ev Idx\":" + event + ",\"Sequence number\":" + step + "}},\n");
      }
    }

    @Override
    void end(Writer out) throws IOException {
      out.write("{\"ph\":\"M\"}]}\n");
    }
  };

  private static final int ROOTS = 100;
  private static final int LEAVES = 49;
  private static final int NODES = ROOTS * (LEAVES + 1);

  final String fileName;

  /** The exclusive metric. */
  final String metric;

  final int largeMb;

  LargeProfile(String fileName, String metric, int largeMb) {
    this.largeMb = largeMb;
    this.fileName = fileName;
    this.metric = metric;
  }

  /** Writes whole ranks until the file has this size, and returns the seconds in all of them. */
  long write(Path file, long bytes) throws IOException {
    int ranks = 0;
    try (Writer out = Files.newBufferedWriter(file)) {
      start(out);
      do {
        rank(ranks++, out);
        out.flush();
      } while (Files.size(file) < bytes);
      end(out);
    }
    return (long) ranks * ROOTS * LEAVES;
  }

  abstract void start(Writer out) throws IOException;

  abstract void rank(int rank, Writer out) throws IOException;

  abstract void end(Writer out) throws IOException;

  /** A root is its own. */
  private static int parent(int node) {
    return node - node % (LEAVES + 1);
  }
}
