package io.rankgrove.cli;

import io.rankgrove.cli.internal.Logging;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** An unchanged Kafka node, which runs until it is killed. Takes the file of its settings. */
public final class QuorumNodeMain {
  private static final String CLUSTER_ID = "cmFua2dyb3ZlLXRlc3RzAA";

  private QuorumNodeMain() {}

  public static void main(String[] arguments) throws Exception {
    Properties settings = Utils.loadProps(arguments[0]);
    String topics = settings.getProperty("log.dirs");
    Logging.silence();
    Logging.toFilesIn(Path.of(topics).resolveSibling("logs"));
    if (!Files.exists(Path.of(topics, "meta.properties"))) {
      new Formatter()
          .setNodeId(Integer.parseInt(settings.getProperty("node.id")))
          .setClusterId(CLUSTER_ID)
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .setControllerListenerName("CONTROLLER")
          .setMetadataLogDirectory(topics)
          .addDirectory(topics)
          .run();
    }
    new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM).startup();
    System.out.println(BrokerMain.READY);
    // The input ends with the test's process, so the node cannot outlive it.
    System.in.readAllBytes();
    Runtime.getRuntime().halt(0);
  }
}
