package io.rankgrove.readers.internal.pprof;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/**
 * One of the small messages inside a profile, as the numbers and the nested messages of its fields.
 * A field that is left out is 0.
 */
final class NestedMessage {
  private final byte[] bytes;

  /** Takes one field that holds bytes. */
  @FunctionalInterface
  private interface Delimited {
    void accept(byte[] content) throws IOException;
  }

  NestedMessage(byte[] bytes) {
    this.bytes = bytes;
  }

  long number(int field) throws IOException {
    long[] all = numbers(field);
    return all.length == 0 ? 0 : all[all.length - 1];
  }

  /** The values of a repeated field, packed or not. */
  long[] numbers(int field) throws IOException {
    LongStream.Builder numbers = LongStream.builder();
    scan(field, numbers, packed -> unpack(packed, numbers));
    return numbers.build().toArray();
  }

  List<NestedMessage> messages(int field) throws IOException {
    List<NestedMessage> messages = new ArrayList<>();
    scan(field, number -> {}, content -> messages.add(new NestedMessage(content)));
    return messages;
  }

  static void unpack(byte[] packed, LongConsumer numbers) throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(packed);
    while (!in.isAtEnd()) {
      numbers.accept(in.readInt64());
    }
  }

  private void scan(int field, LongConsumer numbers, Delimited contents) throws IOException {
    FieldCursor fields = new FieldCursor(bytes);
    while (fields.next()) {
      if (fields.field() != field) {
        fields.skip();
      } else if (fields.isNumber()) {
        numbers.accept(fields.number());
      } else {
        contents.accept(fields.bytes());
      }
    }
  }
}
