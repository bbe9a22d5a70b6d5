package io.rankgrove.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.rankgrove.client.MergedTrees;
import io.rankgrove.client.Publisher;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Profiles;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.views.Views;
import io.rankgrove.views.api.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds the rules of docs/architecture.md. It stands in the last module, which sees all the others.
 */
class LayeringTest {
  private static final String ROOT = "io.rankgrove.";
  private static final int MOST_FILES_IN_A_PACKAGE = 30;

  /** A package may use only those in earlier lines, and those in its own line. */
  private static final List<String> LAYERS =
      """
      model.internal.base
      model
      model.time model.internal.tree model.internal.names
      model.frame model.internal.split model.internal.catalog
      model.query model.internal.merge
      model.internal.history model.internal.files
      model.internal.read
      model.internal.saved model.internal.verdict
      model.internal.heap model.internal.assemble model.internal.summary
      model.ranks model.diff model.scaling model.internal.timeline
      model.scaling.internal model.internal.alerts
      model.internal.trend
      schemas
      schemas.internal
      schemas.internal.push schemas.internal.paths
      broker.internal
      broker
      client.internal.local
      agent client.internal.launch client.internal.jvm
      client.internal.sampling
      client
      client.internal
      readers
      readers.internal
      readers.internal.calls
      readers.internal.trace readers.internal.v8
      readers.internal.*
      readers.internal.runs
      intake
      intake.watch intake.pyroscope
      merge.internal.rocksdb
      merge.internal.store
      merge.internal.publish merge.internal.push
      merge.internal.paths
      merge.internal.active
      merge.internal.topology
      merge.internal
      views.option views.source
      views.api
      views.parquet
      views.text
      views.format.timemory views.format.stacks
      views.format
      views.*
      views
      server.pressure
      server.access server.backend server.json server.page server.demo
      server.listing
      server.alerts server.routes
      server.http
      server
      remote
      run
      cli.internal
      cli.internal.options
      cli.internal.*
      cli
      bench.part
      bench.analysis bench.recorder
      bench
      """
          .lines()
          .toList();

  /** Documented classes keep their packages, from which they may reach into {@code internal}. */
  private static final DescribedPredicate<JavaClass> FACADES =
      belongToAnyOf(
          InMemoryJob.class,
          FragmentCodec.class,
          Publisher.class,
          MergedTrees.class,
          Profiles.class);

  private static final Map<String, String> SUBJECTS =
      Map.of(
          "Kafka", "(org\\.apache\\.)?kafka\\..*",
          "Avro", "org\\.apache\\.avro\\..*",
          "HTTP",
              "(java\\.net\\.(http\\.|Http|URL(?!..coder))|io\\.javalin\\.|org\\.eclipse\\.jetty\\.|jakarta\\.servlet\\.).*",
          "files", "java\\.(nio\\.(file|channels)\\.|io\\.(File|RandomAccessFile)).*",
          "formats",
              "(com\\.fasterxml|javax\\.xml|java\\.sql|org\\.sqlite|io\\.jhdf|org\\.apache\\.parquet|com\\.google\\.protobuf|jdk\\.jfr\\.consumer|org\\.apache\\.avro\\.file|io\\.rankgrove\\.readers)\\..*",
          "stores",
              "(org\\.rocksdb|org\\.apache\\.kafka\\.streams|io\\.rankgrove\\.merge\\.internal\\.store)\\..*",
          "picocli", "picocli\\..*",
          "trees", "io\\.rankgrove\\.(model|schemas)\\..*",
          "computation",
              "(org\\.hipparchus\\.|io\\.rankgrove\\.model\\.internal\\.(merge\\.|heap\\.|tree\\.Cells|assemble\\.(FrameAssembler|MetricScan))).*",
          "wiring",
              "io\\.rankgrove\\.(broker\\.EmbeddedBroker|merge\\.internal\\.MergerSettings|server\\.(routes\\.|http\\.ApiServer)).*");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("io.rankgrove");

  @Test
  void aPackageUsesOnlyThoseOfEarlierLayers() {
    assertThat(
            CLASSES.stream()
                .filter(type -> !FACADES.test(type))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
        .isNotEmpty()
        .filteredOn(use -> use.getTargetClass().getBaseComponentType().getName().startsWith(ROOT))
        .filteredOn(use -> layerOf(use.getTargetClass()) > layerOf(use.getOriginClass()))
        .isEmpty();
  }

  @Test
  void packagesFormNoCycle() {
    slices()
        .matching("io.rankgrove.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(FACADES, alwaysTrue())
        .check(CLASSES);
  }

  @Test
  void aViewKnowsNoOtherView() {
    for (View view : Views.ALL) {
      String own = view.getClass().getPackageName();
      noClasses()
          .that()
          .resideOutsideOfPackages(own, Views.class.getPackageName())
          .should()
          .dependOnClassesThat()
          .resideInAPackage(own)
          .check(CLASSES);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "model, Kafka Avro HTTP files formats stores picocli",
    "schemas, HTTP stores picocli",
    "broker, trees picocli",
    "client, stores picocli",
    "readers, Kafka HTTP stores picocli",
    "intake, HTTP stores picocli",
    "merge, HTTP formats picocli",
    "views, Kafka HTTP stores picocli",
    "server, stores computation picocli",
    "remote, stores computation wiring picocli",
    "run, stores computation wiring picocli",
    "cli, stores computation wiring"
  })
  void aModuleKnowsNothingOf(String module, String subjects) {
    for (String subject : subjects.split(" ", -1)) {
      noClasses()
          .that()
          .resideInAPackage(ROOT + module + "..")
          .should()
          .dependOnClassesThat()
          .haveNameMatching(SUBJECTS.get(subject))
          .because(module + " knows nothing of " + subject)
          .check(CLASSES);
    }
  }

  @Test
  void noClassNameStandsTwiceAndNoUndocumentedPackageIsCrowded() {
    List<JavaClass> files =
        CLASSES.stream()
            .filter(JavaClass::isTopLevelClass)
            .filter(type -> !type.getSimpleName().equals("package-info"))
            .toList();

    assertThat(files).map(JavaClass::getSimpleName).doesNotHaveDuplicates();
    assertThat(
            files.stream()
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()))
                .entrySet())
        .filteredOn(one -> one.getValue() >= MOST_FILES_IN_A_PACKAGE)
        .map(Map.Entry::getKey)
        .containsOnly(GraphFrame.class.getPackageName());
  }

  @Test
  void theModelNamesNoFlag() throws IOException {
    try (Stream<Path> all =
        Files.walk(Path.of(System.getProperty("rankgrove.home"), "model/src/main"))) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        assertThat(file).content(UTF_8).doesNotContainPattern("[\" ]--[a-z]");
      }
    }
  }

  /** The line that names its package, or else that of its parent with a star. */
  private static int layerOf(JavaClass type) {
    String name = type.getBaseComponentType().getPackageName().substring(ROOT.length());
    for (String wanted : List.of(name, name.replaceFirst("\\w+$", "*"))) {
      for (int line = 0; line < LAYERS.size(); line++) {
        if (List.of(LAYERS.get(line).split(" ", -1)).contains(wanted)) {
          return line;
        }
      }
    }
    throw new AssertionError("give the package " + name + " its place among the layers");
  }
}
