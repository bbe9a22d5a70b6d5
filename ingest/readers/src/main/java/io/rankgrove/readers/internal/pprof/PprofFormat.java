package io.rankgrove.readers.internal.pprof;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ProcessFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.OptionalInt;

/** Samples with a stack and a value per sample type. The format has no magic number. */
public final class PprofFormat implements ProcessFormat {
  /** Where the sample types come too late to be seen, this many sound fields must do. */
  private static final int CONVINCING_FIELDS = 100;

  /**
   * A profile's first byte is the tag of one of its fields. Looking at it and for bytes that no
   * text has keeps the library from being loaded for other files.
   */
  private static final String FIRST_BYTES = "\n\022\032\"*28@HPZ`hjpx";

  @Override
  public String name() {
    return "pprof";
  }

  @Override
  public boolean recognises(Input input) {
    ByteBuffer bytes = input.head().bytes();
    return bytes.hasRemaining()
        && FIRST_BYTES.indexOf(bytes.get(0)) >= 0
        && input.head().text().chars().anyMatch(c -> c < '\t')
        && startsWithSoundFields(bytes);
  }

  @Override
  public void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    new PprofReader(input).send(rank, out);
  }

  private static boolean startsWithSoundFields(ByteBuffer head) {
    byte[] bytes = new byte[head.remaining()];
    head.get(bytes);
    FieldCursor fields = new FieldCursor(bytes);
    try {
      for (int count = 0; count < CONVINCING_FIELDS; count++) {
        if (!fields.next()
            || !(fields.isBytes()
                || (fields.isNumber() && fields.field() > ProfileTables.STRING))) {
          return false;
        }
        if (fields.field() == ProfileTables.SAMPLE_TYPE) {
          return ProfileTables.isSampleType(fields.bytes());
        }
        fields.skip();
      }
      return true;
    } catch (IOException | BadInputException noProfile) {
      return false;
    }
  }
}
