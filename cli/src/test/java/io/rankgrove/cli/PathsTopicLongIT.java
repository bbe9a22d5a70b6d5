package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.client.MergedTrees;
import io.rankgrove.schemas.MergedTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's late reader, made of kcat and DuckDB, finds the merged trees in the paths topic. */
class PathsTopicLongIT {
  private static final Path EXAMPLES = ChildProcess.HOME.resolve("examples/timemory");

  @TempDir Path directory;

  @Test
  void aLateReaderRebuildsTheTreesAfterChangesACrashAndADeletion() throws IOException {
    Python.assume("duckdb");
    assumeTrue(shell("command -v kcat").exitCode() == 0, "needs kcat on the PATH");
    Path data = directory.resolve("data");
    Path file = Files.writeString(directory.resolve("a.folded"), "main;old 1\nmain;solve 2\n");
    try (ServeProcess server = ServeProcess.start(data, "--publish-paths")) {
      server
          .rankgrove("ingest", "--job=kept", EXAMPLES.resolve("ranks_threads/per_thread/wall.json"))
          .succeeded();
      server.rankgrove("ingest", "--job=deleted", EXAMPLES.resolve("components")).succeeded();
      server.rankgrove("ingest", "--job=changed", file).succeeded();
      awaitSameTrees(server, "kept main > parallel > work", "deleted ", "changed main > old");
    }
    try (ServeProcess server = ServeProcess.start(data, "--publish-paths")) {
      Files.writeString(file, "main;new 4\nmain;solve 3\n");
      server.rankgrove("ingest", "--job=changed", file).succeeded();
      server.rankgrove("jobs", "delete", "deleted").succeeded();
      assertThat(awaitSameTrees(server, "changed main > new")).doesNotContain("deleted", "> old");
    }
  }

  private String awaitSameTrees(ServeProcess server, String... expected) throws IOException {
    String manual = Files.readString(ChildProcess.HOME.resolve("docs/topics.md"));
    String dump = codeFrom(manual, "kcat -C").replace("127.0.0.1:9092", server.bootstrap());
    String script =
        """
        import duckdb, struct, sys
        duckdb.sql(sys.argv[1])
        for job, path, metric, *numbers in duckdb.sql(\"""
            with recursive tree(job, id, path) as (
              select job, id, name from paths where parentId is null
              union select p.job, p.id, t.path || ' > ' || p.name
                from paths p join tree t on p.job = t.job and p.parentId = t.id)
            select p.job, t.path, metric, total, mean, stddev, min, minRank, max, maxRank
            from paths p join tree t on p.job = t.job and p.id = t.id and p.path = t.path
            where metric is not null\""").fetchall():
            print(job, path, metric, [struct.unpack("q", struct.pack("d", n))[0] for n in numbers])
        """;
    String query =
        codeFrom(manual, "CREATE TABLE paths").replace("paths.json", directory + "/paths.json");
    return await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              shell(dump).succeeded();
              return Python.run(Map.of(), "-c", script, query).out();
            },
            rebuilt ->
                List.of(expected).stream().allMatch(rebuilt::contains)
                    && rebuilt.lines().sorted().toList().equals(mergedTrees(server)));
  }

  private static List<String> mergedTrees(ServeProcess server) {
    List<String> lines = new ArrayList<>();
    try (MergedTrees trees = MergedTrees.connect(server.bootstrap())) {
      for (MergedTree tree : trees.current().values()) {
        Map<Long, String> paths = new HashMap<>();
        for (MergedTree.MergedPath path : tree.paths()) {
          String above =
              paths.containsKey(path.parentId()) ? paths.get(path.parentId()) + " > " : "";
          paths.put(path.id(), above + path.node().name());
          for (MergedTree.Measure m : path.measures()) {
            List<Long> bits =
                DoubleStream.of(
                        m.total(), m.mean(), m.stddev(), m.min(), m.minRank(), m.max(), m.maxRank())
                    .mapToObj(Double::doubleToLongBits)
                    .toList();
            lines.add(
                String.join(" ", tree.job(), paths.get(path.id()), m.metric().name(), "" + bits));
          }
        }
      }
    }
    return lines.stream().sorted().toList();
  }

  private static String codeFrom(String manual, String start) {
    return manual.substring(manual.indexOf(start), manual.indexOf("```", manual.indexOf(start)));
  }

  private Run shell(String command) throws IOException {
    try (ChildProcess process =
        new ChildProcess(new ProcessBuilder("sh", "-c", command).directory(directory.toFile()))) {
      return process.awaitExit();
    }
  }
}
