package io.rankgrove.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The checked-in samples of one format. {@code schemas/samples/README.md} says what they are. */
public record FormatSamples(int format) {
  public static final FormatSamples FORMAT_2 = new FormatSamples(2);
  public static final String TOPIC_SUFFIX = ".hex.gz";

  private static final String NULL = "-";

  /** A record of a topic, or with a null value a tombstone. */
  public record Entry(long offset, long timeMs, byte[] key, byte[] value) {
    public String keyText() {
      return new String(key, UTF_8);
    }

    private static Entry parse(String line) {
      String[] words = line.split(" ", -1);
      return new Entry(
          Long.parseLong(words[0]), Long.parseLong(words[1]), bytes(words[2]), bytes(words[3]));
    }

    private String line() {
      return offset + " " + timeMs + " " + hex(key) + " " + hex(value) + "\n";
    }

    private static byte[] bytes(String word) {
      return word.equals(NULL) ? null : HexFormat.of().parseHex(word);
    }

    private static String hex(byte[] bytes) {
      return bytes == null ? NULL : HexFormat.of().formatHex(bytes);
    }
  }

  /** Those that must have everything that today's code can store. */
  public static FormatSamples newest() {
    FormatSamples newest = FORMAT_2;
    while (Files.exists(new FormatSamples(newest.format + 1).folder())) {
      newest = new FormatSamples(newest.format + 1);
    }
    return newest;
  }

  public Path folder() {
    return Path.of(System.getProperty("rankgrove.home"), "schemas/samples/format" + format);
  }

  public Path file(String name) {
    return folder().resolve(name);
  }

  /** In the order of their offsets. */
  public List<Entry> topic(String name) {
    Path file = file("topics/" + name + TOPIC_SUFFIX);
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      return new String(in.readAllBytes(), UTF_8).lines().map(Entry::parse).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void writeTopic(Path file, Collection<Entry> entries) throws IOException {
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      for (Entry entry : entries) {
        out.write(entry.line().getBytes(UTF_8));
      }
    }
  }
}
