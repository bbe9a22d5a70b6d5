package io.rankgrove.intake;

import io.rankgrove.model.Message;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.model.internal.files.SnapshotMark;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.runs.FileNames;
import io.rankgrove.readers.internal.runs.ProfileFile;
import io.rankgrove.readers.internal.runs.ReadFile;
import io.rankgrove.schemas.internal.EncodedPart;
import io.rankgrove.schemas.internal.FileNoticeCodec;
import io.rankgrove.schemas.internal.InputRecords;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;

/** Turns profiles into staged records, under the sources that make each count once. */
public final class ProfileStager {
  private final Staging staging;
  private final long readNs;

  /** A file's records, and the source that its content and the way to read it give it. */
  private record Content(String source, ReadFile read, List<Staging.Staged> records) {}

  /** Takes a {@link ReadingTime} from before the files were first opened. */
  public ProfileStager(Staging staging, long readNs) {
    this.staging = staging;
    this.readNs = readNs;
  }

  /** A file that replaces what was read under its names before. */
  public Staging.Entry addFile(ProfileFile file, String job, FileNames names) {
    Content content = stage(file, job, "");
    FileNotice.Version version =
        version(
            content.source,
            content.read,
            file.names(names, content.read),
            file.pathSources(names, UploadSources.ofContent(file)));
    String name = file.path().toString();
    return staging.entry(
        name.equals("-") ? "standard input" : name,
        content.records,
        List.of(FileNoticeCodec.encode(job, version)));
  }

  /**
   * The files of an upload, each known by its content.
   *
   * @param whole one of {@link UploadSources}
   * @param keyed whether that is of a key, so that the same files under another key count again
   */
  public Staging.Entry addUpload(List<ProfileFile> files, String job, String whole, boolean keyed) {
    FileNotice.PathSources earlier =
        new FileNotice.PathSources(List.of(whole), FileNotice.PathSources.EVERY_RANK, "", 0);
    String salt = keyed ? whole : "";
    List<Staging.Staged> records = new ArrayList<>();
    List<byte[]> notices = new ArrayList<>();
    for (ProfileFile file : files) {
      Content content = stage(file, job, salt);
      records.addAll(content.records);
      notices.add(
          FileNoticeCodec.encode(job, version(content.source, content.read, List.of(), earlier)));
      if (keyed) {
        notices.add(
            FileNoticeCodec.encode(
                job,
                new FileNotice.NamedUpload(
                    content.source, List.of(sourceOf(file, content.read, "")))));
      }
    }
    return staging.entry(whole, records, notices);
  }

  /**
   * The files of an upload as one source, which its next version replaces whatever files that has.
   * A source has one fragment for a thread, so what several files have of a thread become its
   * parts.
   */
  public Staging.Entry addAsOne(List<ProfileFile> files, String job, String source, long sequence) {
    Map<String, List<Staging.Staged>> records = new LinkedHashMap<>();
    Map<String, SnapshotMark> snapshots = new HashMap<>();
    for (ProfileFile file : files) {
      List<Staging.Staged> own = new ArrayList<>();
      ReadFile read = read(file, job, source, sequence, part -> own.add(staging.append(part)));
      String content = sourceOf(file, read, "");
      records.putIfAbsent(content, own);
      snapshots.putIfAbsent(content, read.snapshot());
    }
    records.keySet().retainAll(SnapshotMark.withoutEarlier(snapshots));
    List<Staging.Staged> parts =
        staging.asParts(records.values().stream().flatMap(List::stream).toList());
    FileNotice.NamedUpload upload =
        new FileNotice.NamedUpload(source, List.copyOf(snapshots.keySet()));
    return staging.entry(
        source,
        parts,
        List.of(InputRecords.revision(job, source, sequence), FileNoticeCodec.encode(job, upload)));
  }

  /** The notice that a job is to drop a file, because others of its run hold the same data. */
  public static byte[] withdrawal(
      Input file, String job, FileNames names, OptionalInt rank, long readNs) {
    FileNotice.PathSources sent =
        new FileNotice.PathSources(
            List.of(names.pathSource(file)),
            rank.orElse(FileNotice.PathSources.EVERY_RANK),
            "",
            file.modifiedNs());
    List<String> own = names.of(Path.of(file.identity()), rank, Set.of());
    return FileNoticeCodec.encode(
        job,
        new FileNotice.Version(
            Sender.FILE_PREFIX, readNs, List.of(), own, SnapshotMark.NONE, sent));
  }

  /** The source is known only once the file is read, so the records first get one of its length. */
  private Content stage(ProfileFile file, String job, String salt) {
    // Taken first, so that a file which changes meanwhile gets another source at its next reading.
    String provisional = FileNotice.source(file.digest(), readNs);
    List<Staging.Staged> records = new ArrayList<>();
    ReadFile read = read(file, job, provisional, readNs, part -> records.add(staging.append(part)));
    String source = sourceOf(file, read, salt);
    records.forEach(record -> staging.replaceSource(record, provisional, source));
    return new Content(source, read, records);
  }

  private FileNotice.Version version(
      String source, ReadFile read, List<String> names, FileNotice.PathSources earlier) {
    return new FileNotice.Version(source, readNs, read.ranks(), names, read.snapshot(), earlier);
  }

  private static String sourceOf(ProfileFile file, ReadFile read, String salt) {
    return FileNotice.source(file.digest() + salt, read.layout());
  }

  private static ReadFile read(
      ProfileFile file, String job, String source, long sequence, Consumer<EncodedPart> parts) {
    ReadFile read =
        file.read(
            job,
            source,
            sequence,
            fragment -> InputRecords.partsOf(fragment).forEach(parts),
            ranges -> InputRecords.partsOf(ranges).forEach(parts));
    OptionalInt given = file.options().rank();
    if (given.isPresent() && !read.measuredRanks().equals(Set.of(given.getAsInt()))) {
      throw ReadErrors.in(
          file.path().toString(),
          Message.of("it states its own ranks; leave %s out", Message.option("rank")));
    }
    return read;
  }
}
