package io.rankgrove.schemas.internal;

import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.model.internal.files.SnapshotMark;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * Carries a {@link FileNotice} in a {@code SourceRevision}, which already goes to every partition.
 * Its source is a reserved prefix and the notice's fields in Base64, and its sequence is 0.
 */
public final class FileNoticeCodec {
  private static final String RESERVED = "rankgrove.";
  private static final String VERSION = "rankgrove.version:";
  private static final String NAMED_UPLOAD = "rankgrove.upload:";
  private static final String KEY_USE = "rankgrove.key:";
  private static final String KEY_RELEASE = "rankgrove.release:";

  private FileNoticeCodec() {}

  public static byte[] encode(String job, FileNotice.Version version) {
    AvroWriter out = new AvroWriter().writeString(version.source()).writeLong(version.readNs());
    out.writeList(version.ranks(), out::writeInt);
    write(out.writeList(version.names(), out::writeString), version.snapshot());
    FileNotice.PathSources paths = version.pathSources();
    out.writeList(paths.sources(), out::writeString)
        .writeInt(paths.rank())
        .writeString(paths.path())
        .writeLong(paths.modifiedNs());
    return record(job, VERSION, out);
  }

  public static byte[] encode(String job, FileNotice.NamedUpload upload) {
    AvroWriter out = new AvroWriter().writeString(upload.source());
    return record(job, NAMED_UPLOAD, out.writeList(upload.contents(), out::writeString));
  }

  public static byte[] encode(String job, FileNotice.KeyUse use) {
    return record(job, KEY_USE, fields(use));
  }

  public static byte[] encode(String job, FileNotice.KeyRelease release) {
    return record(job, KEY_RELEASE, fields(release.use()));
  }

  /**
   * Empty for a plain revision.
   *
   * @throws InvalidFragmentException if it has a reserved prefix and is no notice
   */
  public static Optional<FileNotice> decode(InputRecords.Revision revision) {
    String text = revision.source();
    String prefix = text.substring(0, text.indexOf(':') + 1);
    if (!List.of(VERSION, NAMED_UPLOAD, KEY_USE, KEY_RELEASE).contains(prefix)) {
      checkNotReserved(text);
      return Optional.empty();
    }
    AvroReader in;
    try {
      in = new AvroReader(Base64.getDecoder().decode(text.substring(prefix.length())));
    } catch (IllegalArgumentException e) {
      throw reserved();
    }
    FileNotice notice =
        switch (prefix) {
          case VERSION -> readVersion(in);
          case NAMED_UPLOAD ->
              new FileNotice.NamedUpload(in.readString(), in.readList(in::readString));
          case KEY_RELEASE -> new FileNotice.KeyRelease(readKeyUse(in));
          default -> readKeyUse(in);
        };
    in.expectEnd();
    if (notice instanceof FileNotice.Version version) {
      version.pathSources().sources().forEach(FileNoticeCodec::checkNotReserved);
    }
    return Optional.of(notice);
  }

  public static AvroWriter write(AvroWriter out, SnapshotMark snapshot) {
    return out.writeString(snapshot.series())
        .writeLong(snapshot.order())
        .writeBoolean(snapshot.partial());
  }

  public static SnapshotMark readSnapshot(AvroReader in) {
    return new SnapshotMark(in.readString(), in.readLong(), in.readBoolean());
  }

  /**
   * The merger keeps marks of its own among a job's revisions, such as that it was restored. A
   * source {@code host:/path} is none of them, whatever the host is called.
   */
  private static void checkNotReserved(String source) {
    if (source.startsWith(RESERVED) && !source.contains(":/")) {
      throw reserved();
    }
  }

  private static InvalidFragmentException reserved() {
    return RejectReason.BAD_FIELD.because(
        "sources that start with '%s' are reserved; choose another", RESERVED);
  }

  private static AvroWriter fields(FileNotice.KeyUse use) {
    return new AvroWriter().writeString(use.key()).writeString(use.digest());
  }

  private static FileNotice.KeyUse readKeyUse(AvroReader in) {
    return new FileNotice.KeyUse(in.readString(), in.readString());
  }

  private static FileNotice readVersion(AvroReader in) {
    return new FileNotice.Version(
        in.readString(),
        in.readLong(),
        in.readList(in::readInt),
        in.readList(in::readString),
        readSnapshot(in),
        new FileNotice.PathSources(
            in.readList(in::readString), in.readInt(), in.readString(), in.readLong()));
  }

  private static byte[] record(String job, String prefix, AvroWriter fields) {
    return InputRecords.revision(
        job, prefix + Base64.getEncoder().encodeToString(fields.toBytes()), 0);
  }
}
