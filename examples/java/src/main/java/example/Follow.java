package example;

import io.rankgrove.client.MergedTrees;
import io.rankgrove.model.JobState;
import io.rankgrove.schemas.MergedTree;
import java.time.Duration;

/** Prints a job's merged tree from Kafka whenever it changes, until the job is complete. */
public final class Follow {
  private static final String METRIC = "time (inc)";

  private Follow() {}

  public static void main(String[] args) {
    if (args.length != 2) {
      System.err.println("usage: Follow HOST:PORT JOB");
      System.exit(2);
    }
    String job = args[1];
    try (MergedTrees trees = MergedTrees.connect(args[0])) {
      // The first polls bring what the topic already holds.
      while (true) {
        for (MergedTrees.Change change : trees.poll(Duration.ofSeconds(1))) {
          if (change.job().equals(job) && change.tree().isPresent()) {
            MergedTree tree = change.tree().get();
            print(tree);
            if (tree.state() == JobState.COMPLETE) {
              return;
            }
          }
        }
      }
    }
  }

  private static void print(MergedTree tree) {
    System.out.printf("%s: %s, mean and max of %s%n", tree.job(), tree.state(), METRIC);
    for (MergedTree.MergedPath path : tree.paths()) {
      String numbers =
          path.measure(METRIC)
              .map(m -> "%9.3f %9.3f on rank %d".formatted(m.mean(), m.max(), m.maxRank()))
              .orElse("");
      String label = path.node().label().replaceAll("\\p{Cc}", "?");
      System.out.printf("%-32s %s%s%n", numbers, "  ".repeat(path.node().depth()), label);
    }
  }
}
