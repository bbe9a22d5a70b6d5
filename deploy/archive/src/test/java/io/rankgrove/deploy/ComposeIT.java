package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.cli.ChildProcess;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

class ComposeIT {
  private static final String TOKEN = "compose secret";

  @TempDir Path directory;
  private final int kafkaPort = Loopback.freePort();
  private JsonNode services;

  @BeforeEach
  void read() throws IOException {
    String text =
        Files.readString(Installation.DEPLOY.resolve("compose.yaml"))
            .replaceAll("\\$\\{RANKGROVE_TOKEN:\\?.*}", TOKEN);
    Object file = new Yaml().load(text);
    services = new ObjectMapper().valueToTree(file).get("services");
  }

  @Test
  void whatIsSentToOneInstanceIsShownByBoth() throws IOException {
    Client first = new Client(Loopback.freePort(), TOKEN);
    Client second = new Client(Loopback.freePort(), TOKEN);
    try (ChildProcess one = startInstance("rankgrove-1", first.port());
        ChildProcess two = startInstance("rankgrove-2", second.port());
        ChildProcess kafka = startKafka()) {
      one.awaitOutput("is ready");
      two.awaitOutput("is ready");

      first.sendExample();

      for (Client client : List.of(first, second)) {
        client.assertHasExample();
        client.assertOthersAreRefused();
      }
    }
  }

  @Test
  void portsArePublishedOnLoopbackOnlyAndKafkasNotAtAll() {
    assertThat(services.get("kafka").has("ports")).isFalse();
    assertThat(services.findValues("ports").stream().flatMap(ports -> texts(ports).stream()))
        .hasSize(2)
        .allMatch(port -> port.matches("127\\.0\\.0\\.1:\\d+:7480"));
  }

  private ChildProcess startInstance(String name, int port) throws IOException {
    JsonNode service = services.get(name);
    Image image =
        new Image(directory.resolve(name), network().with(name, Loopback.HOST).with("7480", port));
    assertThat(texts(service.get("volumes")))
        .containsExactly(name + ":" + image.instruction("VOLUME"));
    return image.start(environment(service), texts(service.get("command")));
  }

  /** As Kafka's image does: each KAFKA_ variable is a property, and the storage is formatted. */
  private ChildProcess startKafka() throws IOException {
    JsonNode service = services.get("kafka");
    String volume = texts(service.get("volumes")).get(0).split(":", 2)[1];
    Properties properties = new Properties();
    network()
        .with("9093", Loopback.freePort())
        .with(volume, directory.resolve("kafka"))
        .apply(environment(service))
        .forEach(
            (name, value) ->
                properties.put(
                    name.replaceFirst("^KAFKA_", "").replace('_', '.').toLowerCase(Locale.ROOT),
                    value));
    Path file = directory.resolve("server.properties");
    try (Writer writer = Files.newBufferedWriter(file)) {
      properties.store(writer, null);
    }
    Installation.run(
            kafka(
                "kafka.tools.StorageTool",
                "format",
                "--cluster-id=" + Uuid.randomUuid(),
                "--config=" + file))
        .succeeded();
    return new ChildProcess(kafka("kafka.Kafka", file.toString()));
  }

  private Loopback network() {
    return new Loopback()
        .with("kafka:9092", Loopback.HOST + ":" + kafkaPort)
        .with("9092", kafkaPort);
  }

  private static ProcessBuilder kafka(String... arguments) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
    words.addAll(List.of("-cp", Installation.HOME.resolve("rankgrove.jar").toString()));
    words.addAll(List.of(arguments));
    return Installation.command(Map.of(), words);
  }

  private static Map<String, String> environment(JsonNode service) {
    Map<String, String> variables = new HashMap<>();
    service.get("environment").forEachEntry((name, value) -> variables.put(name, value.asText()));
    return variables;
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }
}
