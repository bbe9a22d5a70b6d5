package io.rankgrove.cli.internal.options;

import io.rankgrove.client.internal.KafkaLogins;
import io.rankgrove.model.BadInputException;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Topics;
import io.rankgrove.server.backend.ClusterAccess;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;
import picocli.CommandLine.Spec.Target;

/** The mixin of commands that can talk to Kafka: {@code --bootstrap}, or else {@code --server}. */
public final class KafkaOptions {
  @Spec(Target.MIXEE)
  private CommandSpec command;

  @Mixin private ServerOption server;
  @Mixin private ClusterOptions cluster;

  /** Whether the user has named brokers, and has not typed a server. */
  public boolean isDirect() {
    boolean serverTyped = TypedOptions.anyOf(command, "--server");
    if (serverTyped && TypedOptions.anyOf(command, "--bootstrap")) {
      throw new BadInputException(
          "--server and --bootstrap are two ways to the same place; give one of them");
    }
    return !serverTyped && cluster.bootstrap().isPresent();
  }

  /** For a command that sends either through the server or to the brokers, and never needs both. */
  public void checkOneWay() {
    boolean direct = isDirect();
    for (String option :
        direct ? List.of("--tls-ca") : List.of("--kafka-config", "--topic-prefix")) {
      if (TypedOptions.anyOf(command, option)) {
        throw new BadInputException(
            option
                + (direct
                    ? " is for the way through a server; Kafka's TLS settings go in --kafka-config"
                    : " is for the way straight to Kafka; give --bootstrap too, or leave it out"));
      }
    }
  }

  /** The way to the brokers that the user has named, or else to those that the server uses. */
  public KafkaSettings kafka() throws InterruptedException {
    KafkaSettings kafka;
    if (isDirect()) {
      kafka = cluster.cluster().settings(cluster.bootstrap().orElseThrow(), Topics.DEFAULT);
    } else {
      ClusterAccess.KafkaAddress told = server().kafka();
      kafka = cluster.cluster().settings(told.bootstrap(), new Topics(told.topicPrefix()));
    }
    return KafkaLogins.offer(kafka, server.token());
  }

  public JobsClient server() {
    return new JobsClient(server.client());
  }
}
