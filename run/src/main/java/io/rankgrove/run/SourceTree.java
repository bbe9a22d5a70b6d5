package io.rankgrove.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOConsumer;

/**
 * The sources of a recorder, in the checkout or the archive.
 *
 * @param files relative to the root, in a fixed order
 */
record SourceTree(Path root, List<Path> files) {
  private static final Set<String> GENERATED = Set.of("__pycache__", "build");

  static SourceTree at(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return new SourceTree(
          root,
          all.filter(Files::isRegularFile)
              .map(root::relativize)
              .filter(
                  file ->
                      StreamSupport.stream(file.spliterator(), false)
                          .noneMatch(name -> GENERATED.contains(name.toString())))
              .sorted()
              .toList());
    }
  }

  static String shortDigest(String text) {
    return DigestUtils.sha256Hex(text.getBytes(UTF_8)).substring(0, 16);
  }

  /**
   * Makes a directory that is either whole or absent. Of runs that make it at once, on any nodes,
   * the first wins, and none waits for another that may have been stopped.
   */
  static Path install(Path target, IOConsumer<Path> fill) throws IOException {
    if (!Files.isDirectory(target)) {
      Path draft = Files.createTempDirectory(target.resolveSibling("."), ".part-");
      try {
        fill.accept(draft);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        if (!Files.isDirectory(target)) {
          throw e;
        }
      } finally {
        FileUtils.deleteQuietly(draft.toFile());
      }
    }
    return target;
  }

  String digest() throws IOException {
    StringBuilder contents = new StringBuilder();
    for (Path file : files) {
      contents.append(file).append(DigestUtils.sha256Hex(Files.readAllBytes(root.resolve(file))));
    }
    return shortDigest(contents.toString());
  }

  void copyTo(Path directory) throws IOException {
    for (Path file : files) {
      FileUtils.writeByteArrayToFile(
          directory.resolve(file).toFile(), Files.readAllBytes(root.resolve(file)));
    }
  }
}
