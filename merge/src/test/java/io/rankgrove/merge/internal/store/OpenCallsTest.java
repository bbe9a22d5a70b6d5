package io.rankgrove.merge.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.merge.internal.active.JobWriter;
import io.rankgrove.merge.internal.active.SampleJob;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.read.PartMarks;
import io.rankgrove.model.internal.split.FragmentSplitter;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.testing.Fragments;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenCallsTest {
  private static final String CALL = "peer=1;tag=7";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCallOfASplitFragmentOutlivesARestartAndReachesAnotherInstance(boolean reversed) {
    Fragment whole =
        Fragments.tree(500, node -> 0)
            .openNode(499)
            .metadata(Map.of(Fragment.OPEN_CALL, CALL))
            .build();
    List<Fragment> parts = new ArrayList<>(FragmentSplitter.split(whole, 4_000, 100_000));
    assertThat(parts.get(0).openNode()).isEqualTo(Fragment.NOTHING_OPEN);
    if (reversed) {
      Collections.reverse(parts);
    }
    TaskStore store = SampleJob.emptyStore();
    JobWriter first = SampleJob.writer(store, false);
    parts.forEach(part -> first.merge(part, parts.indexOf(part), 1));
    SampleJob.stop(first);

    AvroWriter reply = new AvroWriter();
    try (OpenJobPart part =
        SampleJob.writer(store, false).reader().open(whole.job(), Scope.ALL).orElseThrow()) {
      assertThat(part.progress().metadata()).isEmpty();
      MarksCodec.write(reply, part.marks());
    }

    assertThat(MarksCodec.read(new AvroReader(reply.toBytes())).open())
        .map(PartMarks.OpenRegion::call)
        .containsExactly(CALL);
  }
}
