package io.rankgrove.run;

import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.PrivateServers;
import io.rankgrove.server.MergePolicy;
import io.rankgrove.server.Service;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A server in this process, on free loopback ports that admit only this user. It is never stopped,
 * and ends with the process. Thread-safe.
 */
final class PrivateServer {
  /** One job on a few spare cycles gains nothing from more partitions, and each slows the start. */
  private static final MergePolicy POLICY =
      new MergePolicy(1, 0, 64, MergePolicy.DEFAULT.stallAfter(), null, true);

  private final Path data;
  private final PrivateServers registry;
  private boolean withdrawn;

  PrivateServer(Path data, PrivateServers registry) {
    this.data = data;
    this.registry = registry;
  }

  ApiClient start() throws IOException, InterruptedException {
    announce();
    return new ApiClient(Service.startOnFreePorts(data, POLICY).url());
  }

  /** Lets the user's other commands find it, and returns whether they can. */
  synchronized boolean publish(String url) {
    try {
      if (!withdrawn) {
        registry.publish(url);
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  synchronized void withdraw() {
    withdrawn = true;
    try {
      registry.withdraw();
    } catch (IOException e) {
      // The entry of a process that has ended is ignored.
    }
  }

  private synchronized void announce() {
    try {
      if (!withdrawn) {
        registry.announce();
      }
    } catch (IOException e) {
      // Publishing fails too, and that is reported.
    }
  }
}
