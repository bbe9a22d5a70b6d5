package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.active.SampleJob;
import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.testing.Mutations;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class PartialTest {
  @Test
  void aMutatedPartialCanBeAddedOrIsRefused() {
    try (OpenJobPart part = SampleJob.source().open(SampleJob.NAME, Scope.ALL).orElseThrow()) {
      byte[] valid = Partial.of(SampleJob.NAME, part).encode();

      Mutations.assertReadOrRefused(
          Arrays.copyOfRange(valid, StoredFormat.start().size(), valid.length),
          afterVersion -> Partial.decode(valid).plus(Partial.decode(withVersion(afterVersion))),
          BadInputException.class);
    }
  }

  /** Another version is refused by name, before anything is decoded. */
  private static byte[] withVersion(byte[] rest) {
    byte[] version = StoredFormat.start().toBytes();
    return ByteBuffer.allocate(version.length + rest.length).put(version).put(rest).array();
  }
}
