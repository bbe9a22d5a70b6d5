package io.rankgrove.readers.internal.hpctoolkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SortedMap;

/**
 * One thread's metric-db file. All is big-endian.
 *
 * <pre>
 * HPCPROF-metricdb__ | version: 5 bytes | b | i32 nodes | i32 metrics | an f64 per node and metric
 * </pre>
 */
final class MetricFile {
  static final String MAGIC = "HPCPROF-metricdb";

  private static final int ORDER_AT = 23;
  private static final int HEADER_BYTES = 32;

  private MetricFile() {}

  /** For each of the metrics, a value per position in the experiment's tree. */
  static double[][] read(Input input, ExperimentXml experiment, List<ExperimentXml.Stored> metrics)
      throws IOException {
    try (InputStream in = new BufferedInputStream(input.open())) {
      ByteBuffer header = ByteBuffer.wrap(in.readNBytes(HEADER_BYTES));
      if (header.limit() < HEADER_BYTES) {
        throw cutShort(header.limit());
      }
      if (!new String(header.array(), ISO_8859_1).startsWith(MAGIC)
          || header.get(ORDER_AT) != 'b') {
        throw ReadErrors.at("byte 0", "it does not start like a big-endian metric-db file");
      }
      int rows = header.getInt(ORDER_AT + 1);
      int columns = header.getInt(ORDER_AT + 5);
      SortedMap<Integer, Integer> positions = experiment.positions;
      if (metrics.stream().anyMatch(metric -> metric.column() >= columns)
          || columns > Short.MAX_VALUE
          || (!positions.isEmpty() && (positions.firstKey() < 1 || positions.lastKey() > rows))) {
        throw new BadInputException(
            "byte %d: its %d nodes and %d metrics do not fit experiment.xml; it is corrupt or of another run"
                .formatted(ORDER_AT + 1, rows, columns));
      }
      double[][] values = new double[metrics.size()][positions.size()];
      ByteBuffer row = ByteBuffer.allocate(columns * Double.BYTES);
      for (int id = 1; id <= rows; id++) {
        int bytes = in.readNBytes(row.array(), 0, row.limit());
        if (bytes < row.limit()) {
          throw cutShort(HEADER_BYTES + (id - 1L) * row.limit() + bytes);
        }
        Integer position = positions.get(id);
        for (int i = 0; position != null && i < values.length; i++) {
          values[i][position] = row.getDouble(metrics.get(i).column() * Double.BYTES);
        }
      }
      if (in.read() >= 0) {
        throw new BadInputException(
            "byte %d: more follows its %d nodes"
                .formatted(HEADER_BYTES + (long) rows * row.limit(), rows));
      }
      return values;
    }
  }

  private static BadInputException cutShort(long size) {
    return ReadErrors.at("byte " + size, "the file ends too early; it was cut short");
  }
}
