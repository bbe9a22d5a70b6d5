package io.rankgrove.server.backend;

import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.schemas.Rejection;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What the routes ask of the pipeline besides its jobs. Thread-safe. */
public interface ClusterAccess {
  /** Where clients find the topics. */
  record KafkaAddress(String bootstrap, String topicPrefix) {}

  KafkaAddress kafka();

  Optional<String> whyNotReady();

  /** The latest rejected records that are wanted, newest first. */
  List<Rejection> rejections(Predicate<Rejection> wanted, int count);

  /** The alerts that are wanted, the latest news first. */
  List<Alert> alerts(Predicate<Alert> wanted, int count) throws InterruptedException;

  /** Answers what {@code HttpPeers} of another instance has sent. */
  void answerPeer(byte[] request, OutputStream reply) throws IOException;
}
