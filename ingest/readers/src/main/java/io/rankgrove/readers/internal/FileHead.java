package io.rankgrove.readers.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Set;
import org.apache.commons.io.IOUtils;

/** The start of a file's decompressed content, by which formats recognise it. */
public final class FileHead {
  static final int BYTES = 64 * 1024;

  private final byte[] bytes;
  private final String text;
  private final Set<String> jsonKeys;

  FileHead(byte[] bytes) throws IOException {
    this.bytes = bytes;
    text = IOUtils.toString(Input.decoded(new ByteArrayInputStream(bytes))).stripLeading();
    jsonKeys = Json.outerKeys(text);
  }

  /** Up to 64 KiB, big-endian and at position 0. */
  public ByteBuffer bytes() {
    return ByteBuffer.wrap(bytes).asReadOnlyBuffer();
  }

  /** Whether these bytes, each written as the character of its value, lie at this offset. */
  public boolean hasMagic(int offset, String magic) {
    return offset + magic.length() <= bytes.length
        && new String(bytes, offset, magic.length(), ISO_8859_1).equals(magic);
  }

  /** As {@link Input#text} has it, without the white space before the first word. */
  public String text() {
    return text;
  }

  /** Whether nothing follows. If something does, the last line of {@link #text} may be cut. */
  public boolean isWholeFile() {
    return bytes.length < BYTES;
  }

  boolean hasJsonKey(String pointer) {
    return jsonKeys.contains(pointer);
  }
}
