package io.rankgrove.cli.architecture;

import static io.rankgrove.cli.architecture.Part.CLI;
import static io.rankgrove.cli.architecture.Part.CLIENT;
import static io.rankgrove.cli.architecture.Part.MERGE;
import static io.rankgrove.cli.architecture.Part.MODEL;
import static io.rankgrove.cli.architecture.Part.QUERY;
import static io.rankgrove.cli.architecture.Part.READERS;
import static io.rankgrove.cli.architecture.Part.SCHEMAS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the rules of docs/architecture.md against the compiled classes, as jdeps reads them. */
class DependencyDirectionTest {
  private static final String KAFKA = "org.apache.kafka.|kafka.";
  private static final String AVRO = "org.apache.avro.";
  private static final String HTTP =
      "java.net.http.|java.net.Http|java.net.URL|com.sun.net.httpserver.|io.javalin.|org.eclipse.jetty.|jakarta.servlet.";
  private static final String FILES =
      "java.nio.file.|java.nio.channels.|java.io.File|java.io.RandomAccessFile";
  private static final String FILE_FORMATS =
      "com.fasterxml.|javax.xml.|java.sql.|org.sqlite.|io.jhdf.|com.google.protobuf.|jdk.jfr.consumer.|org.apache.avro.file.";
  private static final String STORES =
      "org.rocksdb.|org.apache.kafka.streams.|io.rankgrove.merge.internal.store.";
  private static final String COMPUTATION =
      "org.hipparchus.|io.rankgrove.model.internal.Cells|io.rankgrove.model.internal.JobMerger"
          + "|io.rankgrove.model.internal.RangeMerger|io.rankgrove.model.internal.JobStorage"
          + "|io.rankgrove.model.internal.FrameAssembler|io.rankgrove.model.internal.MetricScan";

  /** It times the machinery, so it has to know it. */
  private static final String BENCH = "io.rankgrove.cli.internal.bench.";

  private static final Pattern JDEPS_LINE =
      Pattern.compile("^ +([\\w.]+)\\S* +-> (\\S+)", Pattern.MULTILINE);

  private static List<Use> uses;

  private record Use(String user, String used) {}

  @BeforeAll
  static void readClasses() throws URISyntaxException {
    Set<String> arguments = new LinkedHashSet<>(List.of("-verbose:class"));
    for (Part part : Part.values()) {
      Class<?> any = Part.load(part.classNames().get(0));
      arguments.add(
          Path.of(any.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
    }
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int status =
        ToolProvider.findFirst("jdeps")
            .orElseThrow()
            .run(out, out, arguments.toArray(String[]::new));
    assertThat(status).as(text::toString).isZero();
    uses =
        JDEPS_LINE
            .matcher(text.toString())
            .results()
            .map(line -> new Use(line.group(1), line.group(2)))
            .toList();
  }

  @ParameterizedTest
  @EnumSource
  void aModuleUsesOnlyThoseItMay(Part part) {
    Set<Part> allowed =
        switch (part) {
          case MODEL, BROKER -> Set.of();
          case SCHEMAS, READERS -> Set.of(MODEL);
          case CLIENT, MERGE -> Set.of(MODEL, SCHEMAS);
          case QUERY -> Set.of(MODEL, SCHEMAS, CLIENT, READERS, MERGE);
          case CLI -> EnumSet.allOf(Part.class);
        };
    List<String> others = new ArrayList<>();
    for (Part other : EnumSet.complementOf(EnumSet.of(part))) {
      if (!allowed.contains(other)) {
        others.add(other.prefix());
      }
    }
    assertThat(usesOf(part, others)).isEmpty();
  }

  @Test
  void theModelKnowsNothingOfKafkaAvroHttpOrFiles() {
    assertKnowsNothingOf(MODEL, KAFKA, AVRO, HTTP, FILES, FILE_FORMATS, STORES);
  }

  @Test
  void theSchemasKnowNothingOfTheStoresOrHttp() {
    assertKnowsNothingOf(SCHEMAS, STORES, HTTP);
  }

  @Test
  void ingestKnowsNothingOfTheStores() {
    assertKnowsNothingOf(CLIENT, STORES);
    assertKnowsNothingOf(READERS, STORES);
  }

  @Test
  void theMergeKnowsNothingOfHttpOrFileFormats() {
    assertKnowsNothingOf(MERGE, HTTP, FILE_FORMATS);
  }

  @Test
  void queriesKnowNothingOfTheStoreLayout() {
    assertKnowsNothingOf(QUERY, STORES);
  }

  @Test
  void commandsKnowNothingOfHowAnswersAreComputed() {
    assertKnowsNothingOf(CLI, STORES, COMPUTATION);
  }

  /** Each subject is the starts of class names, joined by bars. */
  private static void assertKnowsNothingOf(Part part, String... subjects) {
    assertThat(usesOf(part, List.of(String.join("|", subjects).split("\\|", -1))))
        .filteredOn(use -> !use.user.startsWith(BENCH))
        .isEmpty();
  }

  private static List<Use> usesOf(Part part, List<String> prefixes) {
    Set<String> classes = Set.copyOf(part.classNames());
    List<Use> own = uses.stream().filter(use -> classes.contains(use.user)).toList();
    assertThat(own).as("what jdeps found in %s", part).isNotEmpty();
    return own.stream().filter(use -> prefixes.stream().anyMatch(use.used::startsWith)).toList();
  }
}
