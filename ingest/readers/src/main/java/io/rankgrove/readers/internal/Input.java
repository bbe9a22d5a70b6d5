package io.rankgrove.readers.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.ReadProgress;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** A file, a pipe or standard input, which can be read any number of times. */
public final class Input {
  public static final Path STANDARD_INPUT = Path.of("-");

  private static final Pattern GZIP_SUFFIX = Pattern.compile("(?i)(?<=.)\\.gz$");

  private final Path path;
  private final Path stored;
  private final String identity;
  private final long modifiedNs;
  private final Limits limits;
  private final int headHash;
  private final Map<String, Input> copies = new ConcurrentSkipListMap<>();
  private volatile @Nullable FileHead head;
  private volatile @Nullable String digest;
  private volatile LongConsumer positions = position -> {};

  private Input(Path path, Path stored, String identity, long modifiedNs, Limits limits)
      throws IOException {
    this.path = path;
    this.stored = stored;
    this.identity = identity;
    this.modifiedNs = modifiedNs;
    this.limits = limits;
    FileHead start = readHead();
    head = start;
    headHash = start.bytes().hashCode();
  }

  public static Input of(Path path, Limits limits) {
    return ReadErrors.naming(nameOf(path), () -> locate(path, limits));
  }

  public Path path() {
    return path;
  }

  /** What to call it in messages. */
  public String name() {
    return nameOf(path);
  }

  /** The last part of the path, without {@code .gz}. */
  public String fileName() {
    return fileName(path);
  }

  /** What {@link #fileName()} would be for this path. */
  public static String fileName(Path path) {
    return GZIP_SUFFIX.matcher(String.valueOf(path.getFileName())).replaceFirst("");
  }

  /** The real path, or for piped input a digest of the content. */
  public String identity() {
    return identity;
  }

  /** The SHA-256 of the content, which is the same whether or not it is gzipped. */
  public String digest() {
    String known = digest;
    if (known == null) {
      known = ReadErrors.naming(name(), this::readDigest);
      digest = known;
    }
    return known;
  }

  /** Equal for files of equal {@link #digest}, and known without reading them whole. */
  public int headHash() {
    return headHash;
  }

  /** Notes a file that is left out for having the same content. */
  public void addCopy(Input copy) {
    copies.put(copy.identity, copy);
  }

  public Stream<Input> withCopies() {
    return Stream.concat(Stream.of(this), copies.values().stream());
  }

  public long modifiedNs() {
    return modifiedNs;
  }

  public boolean isPiped() {
    return !stored.equals(path);
  }

  public boolean isBlank() {
    FileHead start = head();
    return start.isWholeFile() && start.text().isEmpty();
  }

  /** At hand while formats recognise the file, and read anew on each call after that. */
  public FileHead head() {
    FileHead kept = head;
    return kept != null ? kept : ReadErrors.naming(name(), this::readHead);
  }

  /** Frees the memory of the head, which adds up over the thousands of files of a run. */
  public void forgetHead() {
    head = null;
  }

  /** Reports the file as found, and from then on how far each stream has read it. */
  public void reportTo(ReadProgress progress) throws IOException {
    long size = Files.size(stored);
    positions = position -> progress.reached(path, position, size);
    positions.accept(0);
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
    return head().hasJsonKey(pointer);
  }

  /** The content from its start, decompressed. Reading past the limit on input throws. */
  public InputStream open() throws IOException {
    return new LimitedStream(decompressed(), limits);
  }

  /** The content as UTF-8, or as UTF-16 if a byte-order mark says so. The mark is left out. */
  public BufferedReader text() throws IOException {
    InputStream in = open();
    try {
      return new BufferedReader(decoded(in));
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  static Reader decoded(InputStream in) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(in)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return new InputStreamReader(marked, Charsets.toCharset(marked.getBOMCharsetName(), UTF_8));
  }

  public Lines lines() throws IOException {
    return new Lines(text());
  }

  /** The content as a file, for random access and for libraries that take a path. */
  public DecompressedFile unpacked() throws IOException {
    try (InputStream in = decompressed()) {
      if (in instanceof GZIPInputStream) {
        return DecompressedFile.copyOf(new LimitedStream(in, limits));
      }
    }
    limits.check(Limit.INPUT_BYTES, Files.size(stored), "the size of the file");
    return DecompressedFile.inPlace(stored);
  }

  /** The files in the same directory whose {@link #fileName()} is wanted, in order of name. */
  public List<Path> siblings(Predicate<String> wanted) throws IOException {
    return isPiped() ? List.of() : Directories.files(path.resolveSibling(""), wanted);
  }

  private String readDigest() throws IOException {
    MessageDigest content = sha256();
    try (InputStream in = open()) {
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), content));
    }
    return HexFormat.of().formatHex(content.digest());
  }

  private FileHead readHead() throws IOException {
    try (InputStream in = decompressed()) {
      return new FileHead(in.readNBytes(FileHead.BYTES));
    }
  }

  private InputStream decompressed() throws IOException {
    InputStream in =
        new BufferedInputStream(new CountedStream(Files.newInputStream(stored), positions));
    try {
      in.mark(2);
      boolean gzipped = (in.read() | in.read() << Byte.SIZE) == GZIPInputStream.GZIP_MAGIC;
      in.reset();
      return gzipped ? new GZIPInputStream(in, FileHead.BYTES) : in;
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
