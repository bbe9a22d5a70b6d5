package io.rankgrove.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.runs.FoundRun;
import io.rankgrove.readers.internal.runs.ProfileRun;
import io.rankgrove.readers.internal.runs.RunChoice;
import io.rankgrove.views.source.SourceNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.io.IOUtils;

/**
 * Local sources as a {@code multipart/form-data} body, a part per file. The files are read as it is
 * sent, which may be more than once. A pipe is kept in a temporary file until this is closed.
 */
final class UploadBody implements AutoCloseable {
  private final String boundary = UUID.randomUUID().toString();
  private final List<FilePart> parts = new ArrayList<>();
  private final List<Path> temporary = new ArrayList<>();
  private final Map<String, String> partBySource = new HashMap<>();
  private final InputStream standardInput;
  private final ReadOptions reading;

  private record FilePart(byte[] head, Path file, long size) {}

  UploadBody(InputStream standardInput, ReadOptions reading) {
    this.reading = reading;
    this.standardInput = standardInput;
  }

  /** Adds a source unless it is a job, and returns what the server knows it as. */
  String add(String source) throws IOException {
    if (SourceNames.isJob(source)) {
      return source;
    }
    if (!partBySource.containsKey(source)) {
      String part = partBySource.size() + 1 + "-" + headerSafe(source);
      String choice = "";
      if (source.equals("-")) {
        addPipe(part, "standard-input", standardInput);
      } else {
        choice = addFiles(part, SourceNames.path(source));
      }
      partBySource.put(source, part + choice);
    }
    return SourceNames.UPLOAD + partBySource.get(source);
  }

  /** Adds a run's files in a part whose name ends with the label, and returns it as a source. */
  String add(ProfileRun run, String label) throws IOException {
    String part = partBySource.size() + 1 + "-" + headerSafe(label);
    partBySource.put(SourceNames.UPLOAD + part, part);
    addFiles(part, filesOf(List.of(run)));
    return SourceNames.UPLOAD + part;
  }

  /**
   * Adds one of many runs, once, and returns it as a source.
   *
   * @param keepsLabel whether the server needs the label, which no other run may have
   */
  String add(FoundRun found, boolean keepsLabel) throws IOException {
    if (!partBySource.containsKey(found.name())) {
      String part =
          keepsLabel
              ? SourceNames.partFor(found.label())
              : partBySource.size() + 1 + "-" + headerSafe(found.name());
      List<Path> files = filesOf(List.of(found.run()));
      addFiles(part, files);
      partBySource.put(found.name(), part + choiceOf(found.run(), files));
    }
    return SourceNames.UPLOAD + partBySource.get(found.name());
  }

  boolean isEmpty() {
    return partBySource.isEmpty();
  }

  String contentType() {
    return "multipart/form-data; boundary=" + boundary;
  }

  long length() {
    return parts.stream().mapToLong(part -> part.head.length + part.size).sum() + end().length;
  }

  void writeTo(OutputStream out) throws IOException {
    for (FilePart part : parts) {
      out.write(part.head);
      try (InputStream content = Files.newInputStream(part.file)) {
        if (IOUtils.copyLarge(content, out, 0, part.size) < part.size) {
          throw new BadInputException(part.file + " shrank while it was sent; try again")
              .inFile(part.file.toString());
        }
      }
    }
    out.write(end());
  }

  @Override
  public void close() throws IOException {
    for (Path file : temporary) {
      Files.deleteIfExists(file);
    }
  }

  /** Returns what must follow the part's name to choose the run, if its file has others too. */
  private String addFiles(String part, Path source) throws IOException {
    if (Files.exists(source) && !Files.isDirectory(source) && !Files.isRegularFile(source)) {
      addFiles(part, List.of(source));
      return "";
    }
    // Opening it here leaves out what lies beside the profiles, and adds a database's other files.
    List<ProfileRun> runs =
        RunChoice.latestIfOfOneJob(
            ProfileRun.findDistinct(List.of(source), reading, note -> {}), note -> {});
    List<Path> files = filesOf(runs);
    addFiles(part, files);
    return runs.size() == 1 ? choiceOf(runs.get(0), files) : "";
  }

  private String choiceOf(ProfileRun run, List<Path> files) {
    boolean sharesFile =
        (files.size() == 1 || run.isJob())
            && ProfileRun.find(files, reading.withRuns(List.of()), note -> {}).size() > 1;
    return sharesFile ? "#" + run.name() : "";
  }

  private static List<Path> filesOf(List<ProfileRun> runs) {
    return runs.stream()
        .flatMap(run -> run.profiles().files().stream())
        .flatMap(file -> file.paths().stream())
        .distinct()
        .toList();
  }

  private void addFiles(String part, List<Path> files) throws IOException {
    for (Path file : files) {
      String name = headerSafe(String.valueOf(file.getFileName()));
      if (Files.isRegularFile(file)) {
        addFile(part, name, file);
      } else {
        try (InputStream content = Files.newInputStream(file)) {
          addPipe(part, name, content);
        }
      }
    }
  }

  /** The server wants the length first. */
  private void addPipe(String part, String name, InputStream content) throws IOException {
    Path copy = Files.createTempFile("rankgrove-", ".upload");
    temporary.add(copy);
    try (OutputStream out = Files.newOutputStream(copy)) {
      long copied = IOUtils.copyLarge(content, out, 0, reading.limits().get(Limit.INPUT_BYTES));
      reading
          .limits()
          .check(Limit.INPUT_BYTES, copied + (content.read() < 0 ? 0 : 1), "the size of " + name);
    }
    addFile(part, name, copy);
  }

  private void addFile(String part, String name, Path file) throws IOException {
    String head =
        "%s--%s\r\nContent-Disposition: form-data; name=\"%s\"; filename=\"%s\"\r\n\r\n"
            .formatted(parts.isEmpty() ? "" : "\r\n", boundary, part, name);
    parts.add(new FilePart(head.getBytes(UTF_8), file, Files.size(file)));
  }

  private byte[] end() {
    return ("\r\n--" + boundary + "--\r\n").getBytes(UTF_8);
  }

  private static String headerSafe(String text) {
    return text.replaceAll("[^\\w.,+-]", "_");
  }
}
