package io.rankgrove.schemas.internal;

import io.rankgrove.model.JobNames;
import io.rankgrove.model.internal.catalog.JobEdits;
import java.util.List;

/** The record of {@code JobEdit.avsc}, and its fields after the job where else they are kept. */
public final class JobEditCodec {
  private static final List<JobEdits.Pin> PINS = List.of(JobEdits.Pin.values());

  private JobEditCodec() {}

  public static byte[] encode(String sentAs, JobEdits edits) {
    return write(RecordType.JOB_EDIT.start().writeString(sentAs), edits).toBytes();
  }

  /** Throws {@link InvalidFragmentException}. */
  public static JobEdits decode(byte[] record) {
    AvroReader in = RecordType.JOB_EDIT.open(record);
    JobNames.check(in.readString());
    JobEdits edits = read(in);
    in.expectEnd();
    if (!edits.name().isEmpty()) {
      JobNames.check(edits.name());
    }
    return edits;
  }

  public static AvroWriter write(AvroWriter out, JobEdits edits) {
    return out.writeLong(edits.version())
        .writeString(edits.name())
        .writeInt(edits.pin().ordinal())
        .writeTexts(edits.parameters());
  }

  public static JobEdits read(AvroReader in) {
    return new JobEdits(in.readLong(), in.readString(), in.readEnum(PINS), in.readTexts());
  }
}
