package io.rankgrove.readers.internal.cube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * Writes a Cube file with the tree r(a(c(e)), b(d)) and three locations. By their ids, those are
 * thread 0 of rank 1, and threads 0 and 1 of rank 0.
 */
final class CubeFile {
  private static final String PROGRAM =
      """
      <program>
      <region id="0" mod="app.c" begin="3" end="9"><name>r</name></region>
      <region id="1" mod="" begin="-1" end="-1"><name>a</name></region>
      <region id="2" mod="" begin="-1" end="-1"><name>b</name></region>
      <region id="3" mod="" begin="-1" end="-1"><name>c</name></region>
      <region id="4" mod="" begin="-1" end="-1"><name>d</name></region>
      <region id="5" mod="MPI" begin="-1" end="-1"><name>e&lt;\u00e9&gt;</name></region>
      <cnode id="5" calleeId="0">
      <cnode id="4" calleeId="1"><cnode id="3" calleeId="3"><cnode id="2" calleeId="5"/></cnode></cnode>
      <cnode id="1" calleeId="2"><cnode id="0" calleeId="4"></cnode></cnode>
      </cnode>
      </program>
      <system><systemtreenode Id="0"><name>node</name>
      <locationgroup Id="1"><rank>0</rank>
      <location Id="2"><rank>1</rank></location><location Id="1"><rank>0</rank></location>
      </locationgroup>
      <locationgroup Id="0"><rank>1</rank><location Id="0"><rank>0</rank></location></locationgroup>
      </systemtreenode></system>
      """;

  final Map<String, byte[]> members = new LinkedHashMap<>();

  private final StringBuilder metrics = new StringBuilder();
  private final ByteOrder order;
  private final boolean compressed;

  CubeFile(ByteOrder order, boolean compressed) {
    this.order = order;
    this.compressed = compressed;
  }

  /** Each row is its position and then three values; a dense index has rows in order. */
  CubeFile metric(String name, String kind, String type, boolean dense, String rows)
      throws IOException {
    int id = members.size() / 2;
    metrics.append(
        "<metric id='%d' type='%s'><uniq_name>%s</uniq_name><dtype>%s</dtype><uom>%s</uom></metric>\n"
            .formatted(id, kind, name, type, name.endsWith("time") ? "sec" : "occ"));
    List<String[]> table = Stream.of(rows.split(", ")).map(row -> row.split(":? ")).toList();
    ByteBuffer index = buffer("CUBEX.INDEX").putInt(1).putShort((short) 0);
    index.put((byte) (dense ? 3 : 1));
    if (!dense) {
      index.putInt(table.size());
      table.forEach(row -> index.putInt(Integer.parseInt(row[0])));
    }
    members.put(id + ".data", data(table.stream().map(row -> encode(row, type)).toList()));
    members.put(id + ".index", written(index));
    return this;
  }

  String anchor() {
    return "<?xml version='1.0' encoding='UTF-8'?>\n<cube version='4.4'>\n"
        + "<attr key='Creator' value='a test'/>\n<metrics>\n"
        + metrics
        + "</metrics>\n"
        + PROGRAM
        + "</cube>\n";
  }

  Path write(Path file) throws IOException {
    return Files.write(file, pack(anchor().getBytes(UTF_8)));
  }

  byte[] pack(byte[] anchor) {
    Map<String, byte[]> all = new LinkedHashMap<>(members);
    all.put("anchor.xml", anchor);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> member : all.entrySet()) {
        TarArchiveEntry header = new TarArchiveEntry(member.getKey());
        header.setSize(member.getValue().length);
        header.setModTime(0);
        tar.putArchiveEntry(header);
        tar.write(member.getValue());
        tar.closeArchiveEntry();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private byte[] data(List<byte[]> rows) throws IOException {
    if (!compressed) {
      ByteBuffer data = buffer("CUBEX.DATA");
      rows.forEach(data::put);
      return written(data);
    }
    ByteBuffer data = buffer("ZCUBEX.DATA").putLong(rows.size());
    ByteArrayOutputStream streams = new ByteArrayOutputStream();
    for (int row = 0; row < rows.size(); row++) {
      int start = streams.size();
      byte[] plain = rows.get(row);
      if (!Arrays.equals(plain, new byte[plain.length])) {
        try (OutputStream out = new DeflaterOutputStream(streams)) {
          out.write(plain);
        }
      }
      data.putLong((long) row * plain.length).putLong(start).putLong(streams.size() - start);
    }
    return written(data.put(streams.toByteArray()));
  }

  private byte[] encode(String[] row, String type) {
    ByteBuffer bytes = buffer("");
    for (String value : Arrays.copyOfRange(row, 1, row.length)) {
      switch (type) {
        case "UINT64", "INTEGER" -> bytes.putLong(Long.parseLong(value));
        case "UINT32", "INT" -> bytes.putInt(Integer.parseInt(value));
        case "UINT16", "SHORT INT" -> bytes.putShort(Short.parseShort(value));
        case "CHAR", "INT8" -> bytes.put(Byte.parseByte(value));
        default -> bytes.putDouble(Double.parseDouble(value));
      }
    }
    return written(bytes);
  }

  private ByteBuffer buffer(String marker) {
    return ByteBuffer.allocate(1024).order(order).put(marker.getBytes(UTF_8));
  }

  private static byte[] written(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.position()];
    buffer.get(0, bytes);
    return bytes;
  }
}
