package io.rankgrove.cli;

import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The faults of {@link ClusterIT}, many times over, in an order that a seed chooses. */
class FaultsLongIT {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int KILLS = Integer.getInteger("kills", 24);

  @Test
  void nothingIsLostTornOrCountedTwice(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
      throws Exception {
    System.out.printf("Seed %d, %d kills, in %s%n", SEED, KILLS, directory);
    Random random = new Random(SEED);
    try (Cluster cluster = new Cluster(directory)) {
      cluster.first.start(0);
      cluster.second.start(0);
      cluster.startBroker();
      cluster.instances().forEach(Instance::ready);
      try (Faults faults = new Faults(cluster)) {
        for (int kill = 0; kill < KILLS; kill++) {
          Instance victim = cluster.instances().get(random.nextInt(2));
          int standbys = kill < KILLS / 2 ? 0 : 1;
          if (random.nextInt(5) == 0) {
            faults.pauseUntilFenced(victim);
          }
          Thread.sleep(random.nextInt(1_000));
          switch (random.nextInt(6)) {
            case 0 -> faults.killAndRestartBroker(random.nextBoolean());
            case 1 -> faults.killAndDeleteState(victim, standbys);
            case 2 -> faults.killUntilReplaced(victim, standbys);
            default -> faults.killAndRestart(victim, standbys);
          }
        }
        faults.assertNothingLostOrCountedTwice();
      }
    }
  }
}
