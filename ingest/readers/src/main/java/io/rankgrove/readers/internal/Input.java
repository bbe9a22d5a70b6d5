package io.rankgrove.readers.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rankgrove.model.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Set;
import java.util.zip.GZIPInputStream;

/** A file, a pipe or standard input, which can be read any number of times. */
public final class Input {
  public static final Path STANDARD_INPUT = Path.of("-");

  private static final int HEAD_BYTES = 64 * 1024;

  private final Path path;
  private final Path stored;
  private final String identity;
  private final long modifiedNs;
  private final Limits limits;
  private final boolean blank;
  private final Set<String> jsonKeys;

  private Input(Path path, Path stored, String identity, long modifiedNs, Limits limits)
      throws IOException {
    this.path = path;
    this.stored = stored;
    this.identity = identity;
    this.modifiedNs = modifiedNs;
    this.limits = limits;
    try (InputStream in = decompressed()) {
      byte[] head = in.readNBytes(HEAD_BYTES);
      blank = head.length < HEAD_BYTES && new String(head, ISO_8859_1).isBlank();
      jsonKeys = Json.outerKeys(head);
    }
  }

  public static Input of(Path path, Limits limits) {
    return Problems.naming(nameOf(path), () -> locate(path, limits));
  }

  public Path path() {
    return path;
  }

  /** What to call it in messages. */
  public String name() {
    return nameOf(path);
  }

  /** The real path, or for piped input a digest of the content. */
  public String identity() {
    return identity;
  }

  public long modifiedNs() {
    return modifiedNs;
  }

  public boolean isPiped() {
    return !stored.equals(path);
  }

  public boolean isBlank() {
    return blank;
  }

  public Limits limits() {
    return limits;
  }

  /**
   * Whether it is JSON that has this key near its start, at most three levels down. Keys are given
   * as JSON pointers with {@code *} for any position: {@code /timemory}, or <code>/*&#47;frame
   * </code> for a list of objects with a {@code frame}.
   */
  public boolean hasJsonKey(String pointer) {
    return jsonKeys.contains(pointer);
  }

  /** The content from its start, decompressed. Reading past the limit on input throws. */
  public InputStream open() throws IOException {
    return new LimitedStream(decompressed(), limits);
  }

  private InputStream decompressed() throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(stored));
    try {
      in.mark(2);
      boolean gzipped = (in.read() | in.read() << Byte.SIZE) == GZIPInputStream.GZIP_MAGIC;
      in.reset();
      return gzipped ? new GZIPInputStream(in, HEAD_BYTES) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private static String nameOf(Path path) {
    return path.equals(STANDARD_INPUT) ? "standard input" : path.toString();
  }

  private static Input locate(Path path, Limits limits) throws IOException {
    if (path.equals(STANDARD_INPUT)) {
      return spool(path, System.in, limits);
    }
    BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
    if (file.isRegularFile()) {
      long modifiedNs = Math.max(0, file.lastModifiedTime().to(NANOSECONDS));
      return new Input(path, path, path.toRealPath().toString(), modifiedNs, limits);
    }
    try (InputStream pipe = Files.newInputStream(path)) {
      return spool(path, pipe, limits);
    }
  }

  private static Input spool(Path path, InputStream pipe, Limits limits) throws IOException {
    Path copy = Files.createTempFile("rankgrove-", ".input");
    copy.toFile().deleteOnExit();
    MessageDigest digest = sha256();
    try (OutputStream out = new DigestOutputStream(Files.newOutputStream(copy), digest)) {
      new LimitedStream(pipe, limits).transferTo(out);
    }
    return new Input(path, copy, "sha256:" + HexFormat.of().formatHex(digest.digest()), 0, limits);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
