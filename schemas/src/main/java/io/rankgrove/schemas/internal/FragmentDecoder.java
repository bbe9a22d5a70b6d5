package io.rankgrove.schemas.internal;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Reads and checks {@code Fragment.avsc}. Thread-safe. */
public final class FragmentDecoder {
  private final Limits limits;
  private final ShapeCache shapes = new ShapeCache();

  public FragmentDecoder(Limits limits) {
    this.limits = limits;
  }

  /** Throws {@link InvalidFragmentException} for any bytes that are not a well-formed fragment. */
  public Fragment decode(byte[] record) {
    return decodeWith(record, double[]::new);
  }

  /** The same, but the fragment's numbers last only until these arrays are used again. */
  public Fragment decode(byte[] record, RecycledArrays arrays) {
    arrays.recycle();
    return decodeWith(record, arrays::take);
  }

  private Fragment decodeWith(byte[] record, IntFunction<double[]> arrays) {
    AvroReader in = RecordType.FRAGMENT.open(record);
    return readHead(in).columns(readColumns(in, arrays)).shape(readShape(in)).build();
  }

  private static Fragment.Builder readHead(AvroReader in) {
    return Fragment.builder(in.readString(), "", 0)
        .rank(in.readInt())
        .thread(in.readInt())
        .rankCount(in.readInt())
        .host(in.readString())
        .source(in.readString())
        .sequence(in.readLong())
        .part(in.readInt(), in.readInt())
        .cumulative(in.readBoolean())
        .last(in.readBoolean())
        .span(in.readLong(), in.readLong())
        .openNode(in.readInt())
        .parameters(in.readTexts())
        .metadata(in.readTexts());
  }

  /** Whether a record is a rank's last fragment or reports its failure. Only its head is read. */
  public static boolean endsRank(byte[] record) {
    try {
      Fragment head =
          readHead(RecordType.FRAGMENT.open(record)).openNode(Fragment.NOTHING_OPEN).build();
      return head.last() || head.metadata().containsKey(Fragment.FAILURE);
    } catch (InvalidFragmentException noSoundFragment) {
      return false;
    }
  }

  /** Empties the shape cache. Shapes that are still sent are decoded and cached again. */
  public void forgetShapes() {
    shapes.clear();
  }

  private List<MetricColumn> readColumns(AvroReader in, IntFunction<double[]> arrays) {
    List<MetricColumn> columns = new ArrayList<>();
    in.forEachItem(
        () -> {
          limits.check(Limit.METRICS, columns.size() + 1L, "the metric count, at least,");
          columns.add(readColumn(in, arrays));
        });
    return columns;
  }

  private static MetricColumn readColumn(AvroReader in, IntFunction<double[]> arrays) {
    Metric metric = ModelCodec.readMetric(in);
    Map<Field, double[]> fields = new EnumMap<>(Field.class);
    for (Field field : Field.ALL) {
      double[] numbers = in.readDoubles(arrays);
      boolean required = field == Field.VALUE || (field == Field.DENOMINATOR && metric.ratio());
      if (required || numbers.length > 0) {
        fields.put(field, numbers);
      }
    }
    return MetricColumn.ofFields(metric, fields);
  }

  /** The shape is the schema's last field, so its bytes are known without parsing them. */
  private Shape readShape(AvroReader in) {
    return shapes.get(
        in.rest(),
        () -> {
          Shape shape = ShapeCodec.decode(in, limits);
          in.expectEnd();
          return shape;
        });
  }
}
