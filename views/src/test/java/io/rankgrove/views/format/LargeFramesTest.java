package io.rankgrove.views.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.testing.Fragments;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.frame.Shows;
import java.io.IOException;
import java.io.OutputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeFramesTest {
  private static final int DEEP = 10_000;
  private static final int WIDE = 200_000;

  @ParameterizedTest
  @ValueSource(strings = {"tree", "json", "literal", "hatchet", "dot"})
  void theDeepestTreeComesOutWholeAndIsNotRefused(String format) throws IOException {
    assertWhole(Fragments.tree(DEEP, node -> node - 1), DEEP, format);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tree", "json"})
  void aWideTreeComesOutWholeAndIsNotRefused(String format) throws IOException {
    assertWhole(Fragments.tree(WIDE, node -> node == 0 ? Shape.ROOT : node / 500), WIDE, format);
  }

  private static void assertWhole(Fragment.Builder tree, int nodes, String format)
      throws IOException {

    JobData job = Fragments.merge(tree).data();
    Answer answer = Shows.answer(job, operand -> job, "format=" + format);
    Tally out = new Tally();

    answer.body().writeTo(out);

    assertThat(Math.max(out.lines, out.objects)).isGreaterThanOrEqualTo(nodes);
    assertThat(answer.estimatedBytes().getAsLong())
        .isBetween(out.bytes / 10, Limit.REPLY_BYTES.defaultValue());
  }

  /** Counts without keeping, as a path per row of the deep tree takes hundreds of megabytes. */
  private static final class Tally extends OutputStream {
    long bytes;
    long lines;
    long objects;

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] buffer, int offset, int length) {
      bytes += length;
      for (int i = offset; i < offset + length; i++) {
        lines += buffer[i] == '\n' ? 1 : 0;
        objects += buffer[i] == '}' ? 1 : 0;
      }
    }
  }
}
