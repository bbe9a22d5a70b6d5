package io.rankgrove.server.alerts;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.schemas.KafkaSettings;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Posts each record of the topic of alerts, in order and at least once. A consumer group chooses
 * the instance that does so, and keeps its place across restarts. Used by one thread.
 */
final class Webhook {

  private static final Logger LOG = LoggerFactory.getLogger(Webhook.class);

  private static final Duration POLL = Duration.ofMinutes(1);
  private static final Duration ANSWER_WITHIN = Duration.ofSeconds(10);
  private static final long FIRST_PAUSE_MS = 500;
  private static final long LONGEST_PAUSE_MS = 30_000;

  /** Older news is none. */
  private static final Duration OLDEST = Duration.ofHours(1);

  /** With these the receiver is away or busy, so that no other alert would get through either. */
  private static final Set<Integer> TRY_LATER = Set.of(408, 429, 502, 503, 504);

  /** Any other fault of the receiver may be about this alert, which must not hold up the rest. */
  private static final int MOST_TRIES_AFTER_FAULT = 5;

  private static final int NO_ANSWER = 0;

  private final WebhookAddress address;
  private final Counter delivered;
  private final Counter retried;
  private final Counter dropped;
  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(ANSWER_WITHIN)
          .build();

  /** Of the record in hand. */
  private int tries;

  private int faults;

  Webhook(WebhookAddress address, MeterRegistry registry) {
    this.address = address;
    delivered = posts("delivered", registry);
    retried = posts("retried", registry);
    dropped = posts("dropped", registry);
  }

  static Consumer<byte[], byte[]> connect(KafkaSettings kafka) {
    Map<String, Object> properties = kafka.propertiesFor("consumer");
    properties.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
    properties.put(ConsumerConfig.GROUP_ID_CONFIG, kafka.topics().prefix() + ".webhook");
    properties.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
    properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    properties.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 1);
    Consumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.subscribe(List.of(kafka.topics().alerts()));
    return consumer;
  }

  /** It polls between two tries, and so stays in the group while the receiver is away. */
  void follow(Consumer<byte[], byte[]> consumer) throws InterruptedException {
    while (true) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        Optional<Alert> alert = AlertLog.alertIn(record);
        Duration age = Duration.ofMillis(System.currentTimeMillis() - record.timestamp());
        if (alert.isEmpty() || isDoneWith(alert.get().id(), record.value(), age)) {
          tries = 0;
          faults = 0;
          consumer.commitSync();
        } else {
          consumer.seek(new TopicPartition(record.topic(), record.partition()), record.offset());
          Thread.sleep(Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS << Math.min(tries - 1, 10)));
        }
      }
    }
  }

  /** Tries once. What it logs comes from neither the URL nor the answer, which may repeat it. */
  boolean isDoneWith(String id, byte[] json, Duration age) throws InterruptedException {
    boolean isNews = age.compareTo(OLDEST) < 0;
    if (!isNews && tries == 0) {
      LOG.warn("Alert {} is over an hour old, and is not posted to the webhook", id);
      dropped.increment();
      return true;
    }
    tries++;
    int status = NO_ANSWER;
    String outcome;
    try {
      status = post(json);
      outcome = "status " + status;
    } catch (IOException | IllegalArgumentException e) {
      outcome = e.getClass().getSimpleName();
    }
    if (status / 100 == 2) {
      delivered.increment();
      return true;
    }
    boolean isAway = status == NO_ANSWER || TRY_LATER.contains(status);
    if (isNews && (isAway || (status / 100 == 5 && ++faults < MOST_TRIES_AFTER_FAULT))) {
      if (tries == 1) {
        LOG.warn("The webhook did not take alert {} ({}); trying again", id, outcome);
      }
      retried.increment();
      return false;
    }
    LOG.warn("The webhook did not take alert {} ({}); giving up", id, outcome);
    dropped.increment();
    return true;
  }

  private int post(byte[] json) throws IOException, InterruptedException {
    HttpRequest request =
        address
            .newRequest()
            .timeout(ANSWER_WITHIN)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(json))
            .build();
    // The time-out ends with the headers, so the body is not waited for.
    HttpResponse<InputStream> answer =
        client.send(request, HttpResponse.BodyHandlers.ofInputStream());
    answer.body().close();
    return answer.statusCode();
  }

  private static Counter posts(String outcome, MeterRegistry registry) {
    return Counter.builder("rankgrove.webhook.posts")
        .description("Attempts to post an alert")
        .tag("outcome", outcome)
        .register(registry);
  }
}
