package io.rankgrove.client.internal;

import io.rankgrove.schemas.KafkaSettings;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a server's token is also the login to its Kafka. It is for an embedded broker,
 * and is not for a cluster that only stands behind instances which have a token.
 */
public final class KafkaLogins {
  private KafkaLogins() {}

  /**
   * The settings with the token as their login, if they choose no protocol and the brokers ask for
   * one.
   *
   * @throws UnreachableException if the brokers do not answer or refuse the token
   */
  public static KafkaSettings offer(KafkaSettings kafka, @Nullable String token)
      throws InterruptedException {
    if (token == null || kafka.properties().containsKey("security.protocol")) {
      return kafka;
    }
    KafkaSettings withToken = kafka.withToken(token);
    Admin admin;
    try {
      admin = Admin.create(withToken.propertiesFor("admin"));
    } catch (KafkaException e) {
      throw kafka.refusedBy(e);
    }
    try {
      admin
          .describeCluster(
              new DescribeClusterOptions().timeoutMs((int) KafkaClients.PATIENCE.toMillis()))
          .clusterId()
          .get();
      return withToken;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IllegalSaslStateException) {
        return kafka;
      }
      throw KafkaClients.unreachable(kafka, Objects.requireNonNullElse(e.getCause(), e));
    } finally {
      admin.close(Duration.ZERO);
    }
  }
}
