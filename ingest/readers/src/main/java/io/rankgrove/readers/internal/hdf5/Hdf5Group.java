package io.rankgrove.readers.internal.hdf5;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jhdf.HdfFile;
import io.jhdf.Superblock;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.dataset.DatasetBase;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.ThirdPartyParsers;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A group of an open file. It follows no links, which could lead to other files, and reads no
 * dataset that claims more bytes than the file can hold.
 */
final class Hdf5Group {
  /** About the best that deflate achieves. */
  private static final int MOST_COMPRESSION = 1_100;

  @FunctionalInterface
  interface Reader<T> {
    T read(Hdf5Group root) throws IOException;
  }

  private final Group group;
  private final long fileBytes;
  private final Limits limits;

  private Hdf5Group(Group group, long fileBytes, Limits limits) {
    this.group = group;
    this.fileBytes = fileBytes;
    this.limits = limits;
  }

  /** The file is mapped, because from a channel jHDF allocates whatever length a header claims. */
  static <T> T read(Path path, Limits limits, Reader<T> reader) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      long size = channel.size();
      if (size > Integer.MAX_VALUE) {
        throw new BadInputException(
            "it has %,d bytes, and HDF5 is read up to 2 GiB".formatted(size));
      }
      ByteBuffer bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, size);
      if (statedSize(bytes) > size) {
        throw ReadErrors.at("byte " + size, "" + ReadErrors.CUT_SHORT);
      }
      return ThirdPartyParsers.guard(
          () -> "the HDF5 structure is corrupt",
          () -> {
            try (HdfFile file = HdfFile.fromByteBuffer(bytes)) {
              return reader.read(new Hdf5Group(file, size, limits));
            }
          });
    }
  }

  SortedMap<String, Hdf5Group> groups() {
    SortedMap<String, Hdf5Group> groups = new TreeMap<>();
    group
        .getChildren()
        .forEach(
            (name, child) -> {
              if (child instanceof Group inner && !child.isLink()) {
                groups.put(name, new Hdf5Group(inner, fileBytes, limits));
              }
            });
    return groups;
  }

  boolean has(String dataset) {
    return group.getChildren().containsKey(dataset);
  }

  /** As text; empty if there is none. */
  String attribute(String name) {
    return text(group.getAttribute(name));
  }

  String attribute(String dataset, String name) {
    return text(dataset(dataset).getAttribute(name));
  }

  /** Whole numbers of any width, row by row; none if the dataset is absent. */
  long[] integers(String name) {
    if (!has(name)) {
      return new long[0];
    }
    Object data = flat(name);
    long[] numbers = new long[Array.getLength(data)];
    return guard(
        name,
        () -> {
          Arrays.setAll(numbers, i -> Array.getLong(data, i));
          return numbers;
        });
  }

  /** Doubles, row by row; none if the dataset is absent. */
  double[] doubles(String name) {
    return has(name) ? guard(name, () -> (double[]) flat(name)) : new double[0];
  }

  /** Strings of a fixed width. They are UTF-8 even where PyTables declares them as ASCII. */
  List<String> strings(String name) {
    if (!has(name)) {
      return List.of();
    }
    DatasetBase dataset = dataset(name);
    if (!dataset.getJavaType().equals(String.class) || dataset.isVariableLength()) {
      throw problem(name, "it must hold strings of a fixed width");
    }
    return guard(
        name,
        () -> {
          ByteBuffer all = dataset.getDataBuffer();
          byte[] padded = new byte[dataset.getDataType().getSize()];
          List<String> strings = new ArrayList<>();
          while (strings.size() < dataset.getSize()) {
            all.get(padded);
            int end = 0;
            while (end < padded.length && padded[end] != 0) {
              end++;
            }
            strings.add(new String(padded, 0, end, UTF_8));
          }
          return strings;
        });
  }

  /** The cells of one of pandas' arrays, row by row, whether numbers, strings or pickled. */
  List<?> cells(String name) {
    Dataset dataset = dataset(name);
    if (dataset.getJavaType().equals(String.class)) {
      return strings(name);
    }
    if (dataset.isVariableLength()) {
      return guard(name, () -> InertUnpickler.objectArray(pickle(name, dataset)));
    }
    Object data = flat(name);
    return new AbstractList<>() {
      @Override
      public Object get(int index) {
        return Array.get(data, index);
      }

      @Override
      public int size() {
        return Array.getLength(data);
      }
    };
  }

  BadInputException problem(String dataset, String cause) {
    return ReadErrors.at(group.getPath() + dataset, cause);
  }

  private static long statedSize(ByteBuffer file) {
    return ThirdPartyParsers.guard(
        () -> "byte 0: the HDF5 superblock is corrupt or was cut short",
        () ->
            Superblock.readSuperblock(file.duplicate().order(ByteOrder.LITTLE_ENDIAN))
                .getEndOfFileAddress());
  }

  /** jHDF gives unsigned bytes as ints. */
  private byte[] pickle(String name, Dataset dataset) {
    if (dataset.getSize() != 1 || !(Array.get(dataset.getData(), 0) instanceof int[] numbers)) {
      throw problem(name, "it must hold one pickled array");
    }
    byte[] bytes = new byte[numbers.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) numbers[i];
    }
    return bytes;
  }

  private Object flat(String name) {
    return guard(name, dataset(name)::getDataFlat);
  }

  private DatasetBase dataset(String name) {
    if (!(group.getChildren().get(name) instanceof DatasetBase dataset)) {
      throw problem(name, "this dataset is missing");
    }
    boolean compressed =
        ThirdPartyParsers.guard(
            () ->
                group.getPath()
                    + name
                    + ": its compression is unknown; save it with complib='zlib' or none",
            () -> !dataset.getFilters().isEmpty());
    long most =
        Math.min(limits.get(Limit.INPUT_BYTES), fileBytes * (compressed ? MOST_COMPRESSION : 1));
    long width = dataset.getDataType().getSize();
    double largest = (double) width * dataset.getSize();
    if (dataset instanceof ChunkedDataset chunked) {
      largest =
          Math.max(
              largest,
              IntStream.of(chunked.getChunkDimensions())
                      .asDoubleStream()
                      .reduce((double) width, (a, b) -> a * b)
                  / MOST_COMPRESSION);
    }
    if (width < 1 || largest > most) {
      throw ReadErrors.at(
          group.getPath() + name,
          new BadInputException(
              Message.of(
                  "it claims %,.0f bytes, more than the file or %s allows",
                  largest, Message.limit(Limit.INPUT_BYTES))));
    }
    return dataset;
  }

  private <T> T guard(String dataset, ReadErrors.Work<T> work) {
    return ThirdPartyParsers.guard(() -> group.getPath() + dataset + ": it cannot be read", work);
  }

  private static String text(@Nullable Attribute attribute) {
    return attribute == null || !attribute.isScalar() ? "" : String.valueOf(attribute.getData());
  }
}
