package io.rankgrove.readers.internal.pyinstrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PyinstrumentTest {
  @TempDir Path directory;

  @Test
  void shouldReadWhatPyinstrumentRenders() throws IOException {
    Path file = Samples.copy("stencil.json", directory);
    GraphFrame frame = Reading.job(file).frame();

    assertThat(Reading.column(frame, "time (inc)"))
        .containsEntry("0.0 <module>/main/glätten/relax", 0.062018);
    assertThat(Samples.total(frame, "time")).isCloseTo(0.129731, within(1e-12));
    assertThat(frame.run().metadata())
        .contains(entry("sample_count", "62"), entry("target_description", "Program: stencil.py"));
    assertThat(frame.graph().textKeys())
        .contains("file", "line", "class_name", "is_application_code");
    Variants.checkText(file, directory);
  }

  @Test
  void shouldAddRepeatedCallsButKeepNamesakesApartWhateverTheOrderOfFields() throws IOException {
    String step = "{'function':'step','line_no':%d,'time':2,'await_time':0.5}";
    GraphFrame frame =
        Reading.job(
                write(
                    "{'root_frame':{'children':[%s,%s,%s],'function':'main','time':7}}"
                        .formatted(step.formatted(1), step.formatted(9), step.formatted(1))))
            .frame();

    assertThat(Samples.calls(frame)).containsExactly(">main", "main>step", "main>step");
    assertThat(Samples.byName(frame, "time")).isEqualTo(Map.of("main", 1.0, "step", 6.0));
    assertThat(Samples.byName(frame, "await_time (inc)")).containsEntry("step", 1.5);
  }

  @Test
  void shouldReadARunWithoutSamplesAndADeepOne() throws IOException {
    String open = "{'function':'f','time':1,'children':[";

    assertThat(Reading.job(write("{'root_frame':null}")).frame().rows().size()).isZero();
    assertThat(
            Reading.job(write("{'root_frame':" + open.repeat(9_000) + "]}".repeat(9_000) + "}"))
                .frame()
                .rows()
                .size())
        .isEqualTo(9_000);
  }

  @Test
  void shouldRefuseAFrameWithoutATime() throws IOException {
    Reading.assertRefusal(write("{'root_frame':\n{'function':'f'}}"))
        .contains("run.json: line 2", "'time'");
    Reading.assertRefusal(write("{'root_frame':{'function':'f','time':'1'}}"))
        .contains("number of seconds");
  }

  @Test
  void shouldReadOrRefuseMutants() throws IOException {
    Mutations.checkText(Samples.copy("stencil.json", directory));
  }

  private Path write(String json) throws IOException {
    return Files.writeString(directory.resolve("run.json"), json.replace('\'', '"'));
  }
}
