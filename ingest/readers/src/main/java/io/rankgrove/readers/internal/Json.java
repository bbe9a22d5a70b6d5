package io.rankgrove.readers.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.TSFBuilder;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.rankgrove.model.Limit;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;

/** Streaming JSON for every format that is written in it. */
public final class Json {
  private static final int OUTER_LEVELS = 3;

  /** JSON levels allowed beyond the two, an object and a list, that each tree level takes. */
  private static final int SPARE_NESTING = 64;

  private Json() {}

  /** Reads a document, starting on its first token. */
  @FunctionalInterface
  public interface Reader<T> {
    T read(JsonParser parser) throws IOException;
  }

  /** Reads one item of a list. An object or list that it does not enter is skipped. */
  @FunctionalInterface
  public interface ItemReader {
    void read() throws IOException;
  }

  /**
   * Runs a reader over the input, which must hold one document. NaN and Infinity count as numbers,
   * since Python and timemory write them.
   */
  public static <T> T read(Input input, Reader<T> reader) throws IOException {
    return readStart(
        input,
        parser -> {
          T result = reader.read(parser);
          expectEnd(parser);
          return result;
        });
  }

  /** Like {@link #read}, for a reader that may stop before the end. */
  public static <T> T readStart(Input input, Reader<T> reader) throws IOException {
    try (InputStream in = input.open()) {
      return run(input, nesting -> settings(nesting).build().createParser(in), reader);
    }
  }

  /**
   * Like {@link #readStart}, for a writer that escapes nothing. A stray backslash is dropped, and a
   * byte that is no UTF-8 becomes U+FFFD.
   */
  public static <T> T readLeniently(Input input, Reader<T> reader) throws IOException {
    try (BufferedReader text = input.text()) {
      return run(input, nesting -> lenient(nesting).createParser(text), reader);
    }
  }

  @FunctionalInterface
  private interface Opener {
    JsonParser open(int nesting) throws IOException;
  }

  private static <T> T run(Input input, Opener opener, Reader<T> reader) throws IOException {
    long depth = Math.min(input.limits().get(Limit.DEPTH), Integer.MAX_VALUE / 4);
    int nesting = (int) (2 * depth + SPARE_NESTING);
    try (JsonParser parser = opener.open(nesting)) {
      try {
        parser.nextToken();
        return reader.read(parser);
      } catch (StreamConstraintsException e) {
        int levels = parser.getParsingContext().getNestingDepth();
        if (levels >= nesting) {
          input.limits().check(Limit.DEPTH, levels / 2, "the depth reached so far");
        }
        throw problem(parser, e.getOriginalMessage());
      }
    }
  }

  /** Refuses anything after the current token, which ends the document. */
  public static void expectEnd(JsonParser parser) throws IOException {
    if (parser.nextToken() != null) {
      throw problem(parser, "more follows the end of the document");
    }
  }

  /** Goes by the message, as Jackson has an exception class for only some truncated input. */
  public static boolean isEndOfInput(JsonProcessingException e) {
    return String.valueOf(e.getOriginalMessage()).startsWith("Unexpected end-of-input");
  }

  /** A fault at the parser's current token. */
  public static JsonParseException problem(JsonParser parser, String cause) {
    return new JsonParseException(parser, cause, parser.currentTokenLocation());
  }

  /** Refuses a current token that does not open an object. */
  public static void expectObject(JsonParser parser, String what) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      throw problem(parser, what + " must be an object");
    }
  }

  /** Refuses a current token that does not open a list. */
  public static void expectList(JsonParser parser, String what) throws IOException {
    if (!parser.isExpectedStartArrayToken()) {
      throw problem(parser, what + " must be a list");
    }
  }

  /** The current token as text, which is empty for null. Refuses an object or a list. */
  public static String text(JsonParser parser) throws IOException {
    if (!parser.currentToken().isScalarValue()) {
      throw problem(parser, "'" + parser.currentName() + "' must be text or a number");
    }
    return parser.getValueAsString("");
  }

  /** Like {@link #text}, but 7.0 is 7, as which a script that rewrote the file had read it. */
  public static String id(JsonParser parser) throws IOException {
    String text = text(parser);
    return parser.currentToken().isNumeric() && text.endsWith(".0")
        ? text.substring(0, text.length() - 2)
        : text;
  }

  /** Refuses a current token that is no finite number. */
  public static double finiteNumber(JsonParser parser, String what) throws IOException {
    if (!parser.currentToken().isNumeric() || !Double.isFinite(parser.getDoubleValue())) {
      throw problem(parser, what + " must be a finite number");
    }
    return parser.getDoubleValue();
  }

  /** Moves to the value of an object's next field, or to the object's end and returns false. */
  public static boolean nextField(JsonParser parser) throws IOException {
    return parser.nextFieldName() != null && parser.nextToken() != null;
  }

  /** Moves to a list's next item, or to the list's end and returns false. */
  public static boolean nextItem(JsonParser parser) throws IOException {
    return parser.nextToken() != JsonToken.END_ARRAY;
  }

  /** Reads the list that the parser is on, calling the reader on each item's first token. */
  public static void forEachItem(JsonParser parser, String what, ItemReader reader)
      throws IOException {
    expectList(parser, what);
    while (nextItem(parser)) {
      reader.read();
      parser.skipChildren();
    }
  }

  /** The pointers to the outer keys in the first bytes of a file; none if it is not JSON. */
  static Set<String> outerKeys(String head) {
    Set<String> keys = new HashSet<>();
    try (JsonParser parser = lenient(head.length()).createParser(head)) {
      while (parser.nextToken() != null && !parser.getParsingContext().inRoot()) {
        JsonStreamContext context = parser.getParsingContext();
        if (parser.hasToken(JsonToken.FIELD_NAME) && context.getNestingDepth() <= OUTER_LEVELS) {
          keys.add(pointer(context));
        }
      }
      return keys;
    } catch (IOException endOfHeadOrNotJson) {
      return keys;
    }
  }

  private static String pointer(JsonStreamContext innermost) {
    StringBuilder pointer = new StringBuilder();
    for (JsonStreamContext at = innermost; !at.inRoot(); at = at.getParent()) {
      pointer.insert(0, "/" + (at.inArray() ? "*" : at.getCurrentName()));
    }
    return pointer.toString();
  }

  private static JsonFactory lenient(int nesting) {
    return settings(nesting)
        .enable(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
        .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
        .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
        .build();
  }

  private static TSFBuilder<?, ?> settings(int nesting) {
    return JsonFactory.builder()
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
        .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(nesting).build());
  }
}
