package io.rankgrove.intake;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.runs.ProfileRun;
import io.rankgrove.readers.internal.runs.RunName;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Uploaded files of one run. Readers take paths, so they lie on disk until this is closed. */
public final class UploadDirectory implements AutoCloseable {
  static final String UNNAMED = "profile";

  private static final int MAX_NAME_LENGTH = 200;

  private final Path directory;
  private final String name;
  private final boolean isFolder;
  private final List<Path> files = new ArrayList<>();
  private final Set<Path> subfolders = new LinkedHashSet<>();

  /** The name is what messages call the files together. */
  public UploadDirectory(String name) throws IOException {
    this(name, false);
  }

  private UploadDirectory(String name, boolean isFolder) throws IOException {
    this.name = name;
    this.isFolder = isFolder;
    directory =
        Files.createDirectory(Files.createTempDirectory("rankgrove-upload-").resolve(safe(name)));
  }

  /** For all that a user's folder holds. It is read as that folder would be. */
  public static UploadDirectory ofFolder(String name) throws IOException {
    return new UploadDirectory(name, true);
  }

  public static void checkSize(long bytes, Limits limits) {
    long limit = limits.get(Limit.UPLOAD_BYTES);
    if (bytes > limit) {
      throw new TooLargeException(
          Message.of(
              "the upload has at least %,d bytes, past the limit of %,d; send the files with 'rankgrove ingest', or raise the limit with %s",
              bytes, limit, Message.limit(Limit.UPLOAD_BYTES)));
    }
  }

  /** An upload is read on the server's heap, so it may not unpack to more than may be sent. */
  public static Limits readingLimits(Limits limits) {
    return limits.with(
        Limit.INPUT_BYTES, Math.min(limits.get(Limit.INPUT_BYTES), limits.get(Limit.UPLOAD_BYTES)));
  }

  /**
   * A reader's complaint in the sender's terms: of the files as they were sent, and of the limit
   * that {@link #readingLimits} put in place of the reader's.
   */
  public static BadInputException refusal(
      BadInputException complaint, UnaryOperator<String> asSent, Limits limits) {
    Message message = complaint.message().mapText(asSent);
    boolean pastUploadLimit =
        complaint.limit().equals(Optional.of(Limit.INPUT_BYTES))
            && limits.get(Limit.UPLOAD_BYTES) < limits.get(Limit.INPUT_BYTES);
    BadInputException refusal =
        pastUploadLimit
            ? new TooLargeException(
                message.mapParts(
                    part ->
                        part instanceof Message.LimitName
                            ? new Message.LimitName(Limit.UPLOAD_BYTES)
                            : part),
                complaint)
            : new BadInputException(message, complaint);
    complaint.file().map(asSent).ifPresent(refusal::inFile);
    return refusal;
  }

  /** Returns the file's size. In a folder, the name may have one subfolder before it. */
  public long store(String fileName, InputStream content) throws IOException {
    int slash = isFolder ? fileName.indexOf('/') : -1;
    Path parent = slash < 0 ? directory : directory.resolve(safe(fileName.substring(0, slash)));
    if (Files.isRegularFile(parent)) {
      throw ReadErrors.in(fileName, "its folder has the name of another file of the upload");
    }
    if (slash >= 0) {
      subfolders.add(Files.createDirectories(parent));
    }
    String safe = safe(fileName.substring(slash + 1));
    Path path = parent.resolve(safe);
    for (int number = files.size() + 1; Files.exists(path); number++) {
      path = parent.resolve(number + "_" + safe);
    }
    files.add(path);
    return Files.copy(content, path);
  }

  public List<Path> files() {
    return files;
  }

  /** The file that was stored last. */
  public Path latest() {
    return files.get(files.size() - 1);
  }

  /** What to give a reader: the only file, or else the directory. */
  public Path source() {
    return files.size() == 1 && !isFolder ? files.get(0) : directory;
  }

  /** Those in the folder's name, or else those that the names of all files agree on. */
  public Map<String, String> parametersInNames() {
    Map<String, String> ofFolder = isFolder ? parametersIn(directory) : Map.of();
    if (!ofFolder.isEmpty()) {
      return ofFolder;
    }
    Map<String, String> common = new LinkedHashMap<>(parametersIn(files.get(0)));
    files.forEach(file -> common.entrySet().retainAll(parametersIn(file).entrySet()));
    return common;
  }

  private static Map<String, String> parametersIn(Path path) {
    try {
      return RunName.of(path).parameters();
    } catch (BadInputException givesOneTwice) {
      // As a hash in a name does.
      return Map.of();
    }
  }

  /**
   * Opens the files as one run. A folder's other files are skipped, but each single one was sent to
   * be read.
   */
  public Profiles open(ReadOptions options) {
    if (files.size() > 1 && !isFolder) {
      Set<Path> others = new LinkedHashSet<>(files);
      ProfileRun.findDistinct(List.of(source()), options.withRuns(List.of()), note -> {})
          .forEach(run -> run.paths().forEach(others::remove));
      if (!others.isEmpty()) {
        throw ReadErrors.in(
            others.iterator().next().toString(),
            "it is empty or no profile; send the others without it");
      }
    }
    if (!options.components().isEmpty()) {
      ProfileRun.findDistinct(List.of(source()), options, note -> {})
          .forEach(ProfileRun::checkOptions);
    }
    return Profiles.open(List.of(source()), options);
  }

  /** A reader's message without the server's own paths. */
  public String reword(String message) {
    return message.replace(directory + File.separator, "").replace(directory.toString(), name);
  }

  @Override
  public void close() throws IOException {
    for (Path file : files) {
      Files.deleteIfExists(file);
    }
    for (Path subfolder : subfolders) {
      Files.delete(subfolder);
    }
    Files.delete(directory);
    Files.delete(directory.resolveSibling(""));
  }

  /** Keeps what it can of a name, by which readers tell ranks and parameters and group files. */
  private static String safe(String sent) {
    String name = sent.replaceAll("^\\.+|[^\\w.,+-]", "_");
    return name.isEmpty() ? UNNAMED : name.substring(Math.max(0, name.length() - MAX_NAME_LENGTH));
  }
}
