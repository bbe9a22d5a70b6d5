package io.rankgrove.readers;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Saves a sample as users might, and requires the same frame of each copy. */
public final class Variants {
  private Variants() {}

  /**
   * CRLF, a byte-order mark, UTF-16, blank lines, gzip and spaces in the path; for a file or
   * directory.
   */
  public static void checkText(Path source, Path scratch) throws IOException {
    checkGzip(source, scratch);
    check(source, scratch.resolve("with crlf"), "", text(text -> text.replace("\n", "\r\n")));
    check(source, scratch.resolve("with cr"), "", text(text -> text.replace("\n", "\r")));
    check(source, scratch.resolve("with a mark"), "", text(text -> "\ufeff" + text));
    check(source, scratch.resolve("in UTF-16"), "", Variants::asPowerShellWrites);
    check(
        source,
        scratch.resolve("with blank lines"),
        "",
        text(text -> "\n" + text.replace("\n", "\n\n") + "\n \n"));
  }

  /** Each file gzipped, under a path with spaces. */
  public static void checkGzip(Path source, Path scratch) throws IOException {
    check(source, scratch.resolve("with gzip"), ".gz", Variants::gzip);
  }

  /** Every number of a source, by column and then under keys such as "0.1 main/work". */
  public static Map<String, Map<String, Double>> numbers(Path source) {
    GraphFrame frame = TimemoryFiles.frame(source);
    Map<String, Map<String, Double>> numbers = new TreeMap<>();
    for (Column column : frame.columns()) {
      numbers.put(column.name(), TimemoryFiles.values(frame, column.name()));
    }
    return numbers;
  }

  public static byte[] gzip(byte[] content) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static byte[] asPowerShellWrites(byte[] text) {
    return ("\ufeff" + new String(text, UTF_8)).getBytes(UTF_16LE);
  }

  private static UnaryOperator<byte[]> text(UnaryOperator<String> change) {
    return bytes -> change.apply(new String(bytes, UTF_8)).getBytes(UTF_8);
  }

  private static void check(Path source, Path place, String suffix, UnaryOperator<byte[]> change)
      throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(source)) {
      files = all.filter(Files::isRegularFile).toList();
    }
    for (Path file : files) {
      Path copy = place.resolve(source.getParent().relativize(file) + suffix);
      Files.createDirectories(copy.getParent());
      Files.write(copy, change.apply(Files.readAllBytes(file)));
    }
    Path copy = place.resolve(source.getFileName() + (Files.isDirectory(source) ? "" : suffix));
    assertThat(numbers(copy)).as("%s", place.getFileName()).isNotEmpty().isEqualTo(numbers(source));
  }
}
