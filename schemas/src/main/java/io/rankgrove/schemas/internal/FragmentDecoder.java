package io.rankgrove.schemas.internal;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.util.ArrayList;
import java.util.List;

/** Reads and checks {@code Fragment.avsc}. Thread-safe. */
public final class FragmentDecoder {
  private final Limits limits;
  private final ShapeCache shapes = new ShapeCache();

  public FragmentDecoder(Limits limits) {
    this.limits = limits;
  }

  /** Throws {@link InvalidFragmentException} for any bytes that are not a well-formed fragment. */
  public Fragment decode(byte[] record) {
    AvroReader in = RecordType.FRAGMENT.open(record);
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
        .metadata(in.readTexts())
        .columns(readColumns(in))
        .shape(readShape(in))
        .build();
  }

  /** Empties the shape cache. Shapes that are still sent are decoded and cached again. */
  public void forgetShapes() {
    shapes.clear();
  }

  private List<MetricColumn> readColumns(AvroReader in) {
    List<MetricColumn> columns = new ArrayList<>();
    in.forEachItem(
        () -> {
          limits.check(Limit.METRICS, columns.size() + 1L, "the metric count, at least,");
          MetricColumn column = MetricColumn.of(ModelCodec.readMetric(in), in.readDoubles());
          for (Field field : Field.ALL.subList(1, Field.ALL.size())) {
            double[] numbers = in.readDoubles();
            if (numbers.length > 0 || (field == Field.DENOMINATOR && column.metric().ratio())) {
              column = column.with(field, numbers);
            }
          }
          columns.add(column);
        });
    return columns;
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
