package io.rankgrove.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each public profile is read as its recorded answer has it. */
class ReaderConformanceTest {
  static Stream<ReaderCase> cases() {
    return ReaderCase.all().stream().filter(known -> !known.answer().isEmpty());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void shouldGiveTheRecordedFrame(ReaderCase known) throws IOException {
    String out = Run.rankgrove(known.show(known.path())).succeeded().out();

    HatchetAnswers.assertSameFrame(new ObjectMapper().readTree(out), known.expected());
  }
}
