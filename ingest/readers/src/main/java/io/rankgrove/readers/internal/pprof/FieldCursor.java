package io.rankgrove.readers.internal.pprof;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import java.io.IOException;
import java.io.InputStream;

/** Walks the fields of a message. Each must be taken or skipped before the next. */
public final class FieldCursor {
  private final CodedInputStream in;
  private int tag;

  public FieldCursor(byte[] message) {
    this(CodedInputStream.newInstance(message));
  }

  private FieldCursor(CodedInputStream in) {
    this.in = in;
  }

  /** Takes one field of a profile. */
  @FunctionalInterface
  public interface Visitor {
    void visit(FieldCursor fields) throws IOException;
  }

  /** Streams the outermost fields of a file, and gives a fault the place of its field. */
  public static void visitAll(Input input, Visitor visitor) throws IOException {
    try (InputStream content = input.open()) {
      CodedInputStream in = CodedInputStream.newInstance(content);
      FieldCursor fields = new FieldCursor(in);
      long offset = 0;
      try {
        while (fields.next()) {
          visitor.visit(fields);
          // The library counts in an int, and a profile may be larger.
          offset += in.getTotalBytesRead();
          in.resetSizeCounter();
        }
      } catch (InvalidProtocolBufferException e) {
        // The library's own sentences speak of programming.
        throw ReadErrors.at(
            "byte " + offset, new BadInputException("the file is corrupt or was cut short", e));
      } catch (BadInputException e) {
        throw ReadErrors.at("byte " + offset, e);
      }
    }
  }

  public boolean next() throws IOException {
    tag = in.readTag();
    return tag != 0;
  }

  public int field() {
    return WireFormat.getTagFieldNumber(tag);
  }

  boolean isNumber() {
    return WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_VARINT;
  }

  boolean isBytes() {
    return WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED;
  }

  long number() throws IOException {
    require(isNumber());
    return in.readInt64();
  }

  public byte[] bytes() throws IOException {
    require(isBytes());
    return in.readByteArray();
  }

  NestedMessage message() throws IOException {
    return new NestedMessage(bytes());
  }

  public void skip() throws IOException {
    require(in.skipField(tag));
  }

  private void require(boolean rightType) {
    if (!rightType) {
      throw new BadInputException(
          "field " + field() + " has another type than its schema gives it");
    }
  }
}
