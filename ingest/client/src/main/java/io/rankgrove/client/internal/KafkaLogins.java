package io.rankgrove.client.internal;

import io.rankgrove.client.UnreachableException;
import io.rankgrove.client.internal.local.LocalMachine;
import io.rankgrove.schemas.KafkaSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a server's token is also the login to its Kafka. It is for an embedded broker,
 * and is not for a cluster that only stands behind instances which have a token.
 */
public final class KafkaLogins {
  private static final String PROTOCOL = "security.protocol";

  private KafkaLogins() {}

  /**
   * The settings with the token that the user's own server has generated, if this system needs one
   * and the brokers may be that server's.
   */
  public static KafkaSettings withGeneratedToken(KafkaSettings kafka) {
    String token = kafka.properties().containsKey(PROTOCOL) ? null : generatedTokenFor(kafka);
    if (token == null) {
      return kafka;
    }
    try {
      return offer(kafka, token);
    } catch (UnreachableException notUpYet) {
      return kafka.withToken(token);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return kafka;
    }
  }

  /**
   * The settings with the token as their login, if they choose no protocol and the brokers ask for
   * one. Without a token it offers the generated one.
   *
   * @throws UnreachableException if the brokers do not answer or refuse the token
   */
  public static KafkaSettings offer(KafkaSettings kafka, @Nullable String given)
      throws InterruptedException {
    String token = given != null ? given : generatedTokenFor(kafka);
    if (token == null || kafka.properties().containsKey(PROTOCOL)) {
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

  /** An embedded broker is alone, so a list of several names no host here. */
  private static @Nullable String generatedTokenFor(KafkaSettings kafka) {
    String host = Utils.getHost(kafka.bootstrap().strip());
    try {
      return host == null ? null : LocalMachine.current().tokenFor(host).orElse(null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
