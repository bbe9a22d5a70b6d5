package io.rankgrove.readers.internal.hpctoolkit;

import static io.rankgrove.readers.Reading.assertRefusal;
import static io.rankgrove.readers.Reading.column;
import static io.rankgrove.readers.Reading.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlDatabaseTest {
  private static final String LOOP = "main/Loop@app.c:5";

  private static final String EXPERIMENT =
      """
      <?xml version="1.0"?>
      <!DOCTYPE HPCToolkitExperiment [
      <!ELEMENT Info (NV*)>
      <!ENTITY unused "text">
      ]>
      <HPCToolkitExperiment version="2.2">
      <Header n="app"><Info/></Header>
      <SecCallPathProfile i="0" n="app"><SecHeader>
      <MetricTable>
      <Metric i="2" n="REALTIME (usec):Sum (I)" v="derived-incr" t="inclusive"/>
      <Metric i="3" n="REALTIME (usec):Mean (I)" v="derived-incr" t="inclusive"/>
      </MetricTable>
      <MetricDBTable>
      <MetricDB i="0" n="CPUTIME (sec) (E)" t="exclusive" db-glob="*.metric-db" db-id="0"/>
      <MetricDB i="1" n="CPUTIME (sec) (I)" t="inclusive" db-glob="*.metric-db" db-id="1"/>
      </MetricDBTable>
      <FileTable><File i="1" n="src/app.c"/><File i="2" n="lib.h"/></FileTable>
      <ProcedureTable>
      <Procedure i="1" n="main"/><Procedure i="2" n=""/><Procedure i="3" n="gr\u00f6\u00dfe"/>
      </ProcedureTable>
      </SecHeader>
      <SecCallPathProfileData>
      <M n="2" v="50"/>
      <PF i="2" l="3" f="1" n="1"><M n="2" v="50"/><M n="3" v="25"/>
      <L i="3" l="5-9" f="1"><M n="2" v="40"/>
      <S i="4" l="6"><M n="2" v="10"/></S>
      <Pr i="5" l="7" f="1" n="2"><Pr i="6" l="20" f="2" n="3"><M n="2" v="2e1"/></Pr></Pr>
      <C i="7" l="8"><M n="2" v="10"/><PF i="8" l="0" f="2" n="sin"><M n="2" v="10"/></PF></C>
      </L>
      </PF>
      </SecCallPathProfileData></SecCallPathProfile></HPCToolkitExperiment>
      """;

  @TempDir Path scratch;

  private Path experiment(String xml) throws IOException {
    Path database = Files.createDirectories(scratch.resolve("database"));
    Files.writeString(database.resolve("experiment.xml"), xml);
    return database;
  }

  /** Inclusive values by node id; the exclusive ones are made wrong. */
  private Path metrics(int rank, int thread, double... inclusive) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(32 + 16 * inclusive.length);
    bytes.put("HPCPROF-metricdb__00.10b".getBytes(UTF_8)).putInt(inclusive.length).putInt(2);
    Arrays.stream(inclusive).forEach(value -> bytes.putDouble(-1).putDouble(value));
    String name = "1.my-app-00000%s-00%s-a8c0-77-0.metric-db".formatted(rank, thread);
    return Files.write(experiment(EXPERIMENT).resolve(name), bytes.array());
  }

  @Test
  void shouldGiveEachFileItsRankAndThread() throws IOException {
    metrics(0, 0, 10, 10, 9, 2, 3, 3, 4, 4);
    Path database = metrics(1, 2, 7, 7, 7, 7, 0, 0, 0, 0).getParent();

    assertThat(column(database, "time"))
        .hasSize(10)
        .contains(
            entry("0.0 main", 1.0),
            entry("0.0 " + LOOP, 0.0),
            entry("0.0 " + LOOP + "/app.c:6", 2.0),
            entry("0.0 " + LOOP + "/7:gr\u00f6\u00dfe", 3.0),
            entry("0.0 " + LOOP + "/8:sin", 4.0),
            entry("1.2 " + LOOP + "/app.c:6", 7.0));
    GraphFrame frame = job(database.resolve("experiment.xml")).frame();
    assertThat(column(frame, "time (inc)")).containsEntry("0.0 " + LOOP, 9.0);
    assertThat(frame.defaultMetric().info().metric())
        .isEqualTo(Metric.inclusive("time (inc)", "sec"));
    Variants.checkGzip(database, scratch);
  }

  @Test
  void shouldGiveSumsWithAWarningWhereThereAreNoFiles() throws IOException {
    GraphFrame frame = job(experiment(EXPERIMENT)).frame();

    assertThat(frame.columns())
        .extracting(Column::name)
        .containsOnly("REALTIME (usec)", "REALTIME (usec) (inc)");
    assertThat(column(frame, "REALTIME (usec)"))
        .contains(entry("0.0 main", 10.0), entry("0.0 " + LOOP, 0.0));
    assertThat(frame.run().metadata().get(Fragment.WARNING)).contains("sums over all ranks");
  }

  @Test
  void shouldNameALineAfterItsOwnFileAndNotAnEarlierCallees() throws IOException {
    String xml = EXPERIMENT.replace("</L>", "<S i=\"9\" l=\"9\"><M n=\"2\" v=\"3\"/></S></L>");

    assertThat(column(experiment(xml), "REALTIME (usec)"))
        .containsEntry("0.0 " + LOOP + "/app.c:9", 3.0);
  }

  @Test
  void shouldTakeThreadsFromTheNamesOfMetrics() throws IOException {
    String xml =
        EXPERIMENT
            .replace(":Sum", ".[0,1]")
            .replace(":Mean", ".[1,0]")
            .replace("derived-incr", "final");

    assertThat(column(experiment(xml), "REALTIME (usec) (inc)"))
        .contains(entry("0.1 main", 50.0), entry("1.0 main", 25.0));
  }

  @Test
  void shouldReadTheXmlHoweverItWasSaved() throws IOException {
    Variants.checkText(experiment(EXPERIMENT), scratch);
  }

  @Test
  void shouldNameTheFileAndThePlaceOfAFault() throws IOException {
    assertRefusal(experiment(EXPERIMENT.replace("2e1", "many"))).contains("xml: line 27", "'many'");
    assertRefusal(experiment(EXPERIMENT.replace("sin", "&unused;"))).contains("line 28", "entity");

    Path file = metrics(0, 0, 1, 1, 1);
    assertRefusal(file)
        .contains(file.getFileName() + ": byte 24: its 3 nodes and 2 metrics do not fit");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(metrics(0, 0, new double[8])), 100));
    assertRefusal(file.getParent()).contains("metric-db: byte 100: the file ends too early");
    Files.write(file, new byte[0]);
    assertRefusal(file.getParent()).contains("metric-db: the file is empty");
  }

  @Test
  void shouldReadOrRefuseEveryMutant() throws IOException {
    Path database = experiment(EXPERIMENT);
    String[] words = {"\"0\"", "\"4\"", "\"999999999\"", "\"NaN\"", "PF", "M"};
    Mutations.checkText(database, database.resolve("experiment.xml"), words);
    Mutations.checkBinary(database, metrics(0, 0, 10, 10, 9, 2, 3, 3, 4, 4));
    Mutations.checkText(database, database.resolve("experiment.xml"), words);
  }
}
