package io.rankgrove.run;

import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.PrivateServers;
import io.rankgrove.server.MergePolicy;
import io.rankgrove.server.Service;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.function.IORunnable;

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
  private boolean isListed = true;
  private boolean hasEnded;

  PrivateServer(Path data, PrivateServers registry) {
    this.data = data;
    this.registry = registry;
  }

  ApiClient start() throws IOException, InterruptedException {
    return new ApiClient(Service.startOnFreePorts(data, POLICY).url());
  }

  /** Has the user's other commands wait for it, until it is published or withdrawn. */
  synchronized void announce() {
    tell(registry::announce);
  }

  /** Lets them find it, and returns whether they can. */
  synchronized boolean publish(String url) {
    return hasEnded || tell(() -> registry.publish(url));
  }

  /** There is and will be no server. */
  synchronized void withdraw() {
    tell(registry::withdraw);
    isListed = false;
  }

  /** The job is saved all the same, once the command ends. */
  synchronized void publishFailure() {
    if (!hasEnded) {
      tell(registry::publishFailure);
    }
  }

  synchronized void publishEnd() {
    hasEnded = true;
    tell(registry::publishEnd);
  }

  synchronized void publishSaved(List<Path> files) {
    tell(() -> registry.publishSaved(files));
  }

  /** The job goes on without the registry, which ignores the entry of a process that has ended. */
  private boolean tell(IORunnable change) {
    try {
      if (isListed) {
        change.run();
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
