package io.rankgrove.cli.internal.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.ProfileRun;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.views.source.Sources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Local sources as a {@code multipart/form-data} body, a part per file. */
final class UploadBody {
  /** The body is built on the heap. */
  private static final long MOST_BYTES = 1L << 30;

  private final String boundary = UUID.randomUUID().toString();
  private final ByteArrayOutputStream parts = new ByteArrayOutputStream();
  private final Map<String, String> partBySource = new HashMap<>();
  private final InputStream standardInput;
  private final ReadOptions reading;

  UploadBody(InputStream standardInput, ReadOptions reading) {
    this.reading = reading;
    this.standardInput = standardInput;
  }

  /** Adds a source unless it is a job, and returns what the server knows it as. */
  String add(String source) throws IOException {
    if (Sources.jobName(source).isPresent()) {
      return source;
    }
    if (!partBySource.containsKey(source)) {
      String part = partBySource.size() + 1 + "-" + headerSafe(source);
      String choice = "";
      if (source.equals("-")) {
        addFile(part, "standard-input", standardInput);
      } else {
        choice = addFiles(part, Sources.path(source));
      }
      partBySource.put(source, part + choice);
    }
    return Sources.UPLOAD + partBySource.get(source);
  }

  /** Adds a run's files in a part whose name ends with the label, and returns it as a source. */
  String add(ProfileRun run, String label) throws IOException {
    String part = partBySource.size() + 1 + "-" + headerSafe(label);
    partBySource.put(Sources.UPLOAD + part, part);
    addFiles(part, filesOf(List.of(run)));
    return Sources.UPLOAD + part;
  }

  boolean isEmpty() {
    return partBySource.isEmpty();
  }

  String contentType() {
    return "multipart/form-data; boundary=" + boundary;
  }

  /** Ends the body. */
  byte[] finish() {
    parts.writeBytes(("--" + boundary + "--\r\n").getBytes(UTF_8));
    return parts.toByteArray();
  }

  /** Returns what must follow the part's name to choose the run, if its file has others too. */
  private String addFiles(String part, Path source) throws IOException {
    if (Files.exists(source) && !Files.isDirectory(source) && !Files.isRegularFile(source)) {
      addFiles(part, List.of(source));
      return "";
    }
    // Opening it here leaves out what lies beside the profiles, and adds a database's other files.
    List<ProfileRun> runs = ProfileRun.find(List.of(source), reading, note -> {});
    List<Path> files = filesOf(runs);
    addFiles(part, files);
    boolean sharesFile =
        runs.size() == 1
            && files.size() == 1
            && ProfileRun.find(files, reading.withRuns(List.of()), note -> {}).size() > 1;
    return sharesFile ? "#" + runs.get(0).name() : "";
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
      try (InputStream content = Files.newInputStream(file)) {
        addFile(part, headerSafe(String.valueOf(file.getFileName())), content);
      }
    }
  }

  private void addFile(String part, String name, InputStream content) throws IOException {
    byte[] bytes = content.readNBytes((int) Math.max(0, MOST_BYTES - parts.size()));
    if (content.read() >= 0) {
      throw new BadInputException(
          name + " is too large to send along; ingest it, and name the job");
    }
    String head =
        "--%s\r\nContent-Disposition: form-data; name=\"%s\"; filename=\"%s\"\r\n\r\n"
            .formatted(boundary, part, name);
    parts.writeBytes(head.getBytes(UTF_8));
    parts.writeBytes(bytes);
    parts.writeBytes("\r\n".getBytes(UTF_8));
  }

  private static String headerSafe(String text) {
    return text.replaceAll("[^\\w.,+-]", "_");
  }
}
