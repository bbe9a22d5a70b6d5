package io.rankgrove.readers.internal.jfr;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.ReadErrors;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** Reads numbers and texts from a stretch of a chunk, and never past it. */
final class ChunkCursor {
  private static final int DIGIT_BITS = 7;

  private final ByteBuffer chunk;
  private final long chunkStart;
  private final int end;
  private int position;

  /** Only messages need to know where the chunk starts in the file. */
  ChunkCursor(ByteBuffer chunk, long chunkStart) {
    this(chunk, chunkStart, 0, chunk.limit());
  }

  private ChunkCursor(ByteBuffer chunk, long chunkStart, int position, int end) {
    this.chunk = chunk;
    this.chunkStart = chunkStart;
    this.position = position;
    this.end = end;
  }

  /** From an offset in the chunk to its end. */
  ChunkCursor at(long offset) {
    if (offset < 0 || offset > chunk.limit()) {
      throw corrupt("the offset " + offset + " lies outside its chunk");
    }
    return new ChunkCursor(chunk, chunkStart, (int) offset, chunk.limit());
  }

  /** Steps over an event, and returns what follows its size. */
  ChunkCursor event() {
    int start = position;
    long size = number();
    if (size <= position - start || size > end - start) {
      throw corrupt("an event has the size " + size);
    }
    ChunkCursor body = new ChunkCursor(chunk, chunkStart, position, start + (int) size);
    position = body.end;
    return body;
  }

  int position() {
    return position;
  }

  boolean hasMore() {
    return position < end;
  }

  byte nextByte() {
    return chunk.get(skip(1));
  }

  /** Returns where the bytes start. */
  int skip(int bytes) {
    if (bytes > end - position) {
      throw corrupt("a value runs past the end of its event");
    }
    position += bytes;
    return position - bytes;
  }

  /** Seven bits a byte, least first, but a ninth byte has eight. */
  long number() {
    long value = 0;
    for (int digit = 0; digit < Long.BYTES; digit++) {
      byte next = nextByte();
      value |= (next & 0x7fL) << (digit * DIGIT_BITS);
      if (next >= 0) {
        return value;
      }
    }
    return value | ((long) nextByte() << (Long.BYTES * DIGIT_BITS));
  }

  /** The number of the items that follow, each of at least a byte. */
  int count() {
    long count = number();
    if (count < 0 || count > end - position) {
      throw corrupt("the count " + count + " does not fit its event");
    }
    return (int) count;
  }

  /** A text that stands here, after the byte that gives its encoding. */
  @Nullable String text(byte encoding) {
    return switch (encoding) {
      case 0 -> null;
      case 1 -> "";
      case 3 -> decoded(UTF_8);
      case 4 -> characters();
      case 5 -> decoded(ISO_8859_1);
      default -> throw corrupt("a text has the encoding " + encoding);
    };
  }

  BadInputException corrupt(String cause) {
    return ReadErrors.at("byte " + (chunkStart + position), "the recording is corrupt: " + cause);
  }

  private String decoded(Charset charset) {
    int length = count();
    return charset.decode(chunk.slice(skip(length), length)).toString();
  }

  private String characters() {
    char[] characters = new char[count()];
    for (int at = 0; at < characters.length; at++) {
      characters[at] = (char) number();
    }
    return new String(characters);
  }
}
