package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The faults of {@link ClusterIT}, many times over, in an order that a seed chooses. */
class FaultsLongIT {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int FAULTS = Integer.getInteger("faults", 200);

  @Test
  void nothingIsLostTornOrCountedTwice(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
      throws Exception {
    System.out.printf("Seed %d, %d faults, in %s%n", SEED, FAULTS, directory);
    Random random = new Random(SEED);
    try (Cluster cluster = new Cluster(directory, List.of(sharedClasses(directory)))) {
      cluster.first.start(0);
      cluster.second.start(0);
      cluster.startBroker();
      cluster.instances().forEach(Instance::ready);
      try (Faults faults = new Faults(cluster)) {
        for (int fault = 0; fault < FAULTS; fault++) {
          Instance victim = cluster.instances().get(random.nextInt(2));
          int standbys = fault < FAULTS / 2 ? 0 : 1;
          Thread.sleep(random.nextInt(500));
          switch (random.nextInt(8)) {
            case 0 -> faults.killAndRestartBroker(random.nextBoolean());
            case 1 -> faults.killAndDeleteState(victim, standbys);
            case 2 -> faults.killUntilReplaced(victim, standbys);
            case 3 -> faults.pauseUntilFenced(victim);
            default -> faults.killAndRestart(victim, standbys);
          }
        }
        faults.assertNothingLostOrCountedTwice();
        faults.assertMostStruckBetweenCheckpoints();
      }
    }
  }

  /** Most of a restart goes to loading classes. Returns the option that has them ready. */
  private static String sharedClasses(Path directory) throws IOException {
    Path archive = directory.resolve("classes.jsa");
    ProcessBuilder sample =
        ChildProcess.command(
            List.of("-XX:ArchiveClassesAtExit=" + archive, "-Xlog:disable"),
            "serve",
            "--demo",
            "--port=0",
            "--kafka-port=0");
    try (ServeProcess server = ServeProcess.whenReady(new ChildProcess(sample))) {
      server.process().awaitMessage("keeps running");
      server.process().terminate();
    }
    assertThat(archive).isNotEmptyFile();
    return "-XX:SharedArchiveFile=" + archive;
  }
}
