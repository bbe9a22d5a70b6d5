package io.rankgrove.readers.internal.timemory;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Metric;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a component's entries look like, which its header does not say.
 *
 * @param width the number of raw items
 * @param scales for each metric, its raw values per unit
 * @param rateFactor what timemory's rate of one call must be multiplied by to be per second
 * @param displaySuffix what follows the last unit in {@code repr_display}
 */
public record EntryLayout(
    Kind kind,
    ValueForm rawForm,
    ValueForm shownForm,
    int width,
    boolean hasAccum,
    List<Double> scales,
    double rateFactor,
    String displaySuffix) {

  /** How raw items become metrics. */
  public enum Kind {
    /** A metric for each item. */
    ITEMS,
    /** The first item over the second, as in {@code cpu_util}. */
    RATIO,
    /** Bytes and nanoseconds, shown as an amount and a rate, as in {@code read_char}. */
    RATE
  }

  private static final double NS_PER_SECOND = 1e9;
  private static final double PERCENT = 0.01;

  /** How near a measured quotient must be to a power of ten, in decades: about 1%. */
  private static final double NEARNESS = 0.004;

  /** The layout of a single metric that timemory did not write. */
  public static EntryLayout of(Metric metric) {
    List<Double> scales = List.of(metric.scale());
    return metric.ratio()
        ? new EntryLayout(Kind.RATIO, ValueForm.PAIR, ValueForm.SCALAR, 2, true, scales, 1, "")
        : new EntryLayout(Kind.ITEMS, ValueForm.SCALAR, ValueForm.SCALAR, 1, true, scales, 1, "");
  }

  static EntryLayout of(ComponentHeader header, RawEntry sample) {
    int width = Math.max(1, sample.raw().length);
    Kind kind = Kind.ITEMS;
    List<Double> scales;
    double rateFactor = 1;
    double quotient = sample.rawItem(0) / sample.rawItem(1);
    if (width == 2 && sample.shown().length == 1) {
      kind = Kind.RATIO;
      double declared = header.text("unit_repr", 0).equals("%") ? PERCENT : header.unitValue(0);
      scales = List.of(powerOfTen(quotient / sample.shownItem(0), declared));
    } else if (width == 2 && header.text("type", 1).endsWith("_rate")) {
      kind = Kind.RATE;
      scales = List.of(header.unitValue(0), header.unitValue(0) / NS_PER_SECOND);
      double timesLaps = quotient / scales.get(1) * Math.max(1, sample.laps());
      rateFactor = powerOfTen(timesLaps / sample.shownItem(1), NS_PER_SECOND);
    } else {
      // papi_array pads its values to a fixed length, past the counters that it names.
      int named = header.labelCount() > 0 ? Math.min(width, header.labelCount()) : width;
      scales = IntStream.range(0, named).mapToObj(item -> scale(header, sample, item)).toList();
    }
    ValueForm shownForm = sample.shown().length == 0 ? sample.rawForm() : sample.shownForm();
    String suffix = textAfter(header.text("unit_repr", scales.size() - 1), sample.display());
    return new EntryLayout(
        kind, sample.rawForm(), shownForm, width, sample.hasAccum(), scales, rateFactor, suffix);
  }

  Map<String, Object> toFields() {
    return new TreeMap<>(
        Map.of(
            "kind", kind.name(),
            "raw", rawForm.name(),
            "shown", shownForm.name(),
            "width", width,
            "accum", hasAccum,
            "scales", scales,
            "rate_factor", rateFactor,
            "suffix", displaySuffix));
  }

  /**
   * The reverse of {@link #toFields}. Any sender can set metadata, so nothing is taken on trust.
   */
  static Optional<EntryLayout> fromFields(Map<?, ?> fields) {
    Optional<Kind> kind = constant(Kind.values(), fields.get("kind"));
    Optional<ValueForm> raw = constant(ValueForm.values(), fields.get("raw"));
    Optional<ValueForm> shown = constant(ValueForm.values(), fields.get("shown"));
    List<Double> scales =
        SmallJson.items(fields.get("scales")).stream()
            .map(scale -> scale instanceof Double number ? number : Double.NaN)
            .toList();
    if (kind.isPresent()
        && raw.isPresent()
        && shown.isPresent()
        && fields.get("width") instanceof Integer width
        && fields.get("accum") instanceof Boolean accum
        && fields.get("rate_factor") instanceof Double factor
        && fields.get("suffix") instanceof String suffix) {
      return Optional.of(
              new EntryLayout(
                  kind.get(), raw.get(), shown.get(), width, accum, scales, factor, suffix))
          .filter(EntryLayout::isPossible);
    }
    return Optional.empty();
  }

  private boolean isPossible() {
    return switch (kind) {
      case ITEMS ->
          !scales.isEmpty() && scales.size() <= width && width <= Limit.METRICS.defaultValue();
      case RATIO -> width == 2 && scales.size() == 1;
      case RATE -> width == 2 && scales.size() == 2;
    };
  }

  /**
   * For times the header is not enough: older files give seconds the unit value 1 although they
   * count nanoseconds, and a few clocks count micro- or milliseconds.
   */
  private static double scale(ComponentHeader header, RawEntry sample, int item) {
    String unit = header.text("unit_repr", item);
    double declared = header.unitValue(item);
    if (!unit.endsWith("sec") || unit.contains("/")) {
      return declared;
    }
    double usual = unit.equals("sec") && declared == 1 ? NS_PER_SECOND : declared;
    return powerOfTen(sample.rawItem(item) / sample.shownItem(item), usual);
  }

  private static double powerOfTen(double measured, double otherwise) {
    double decades = Math.log10(measured);
    boolean near = Math.abs(decades - Math.rint(decades)) < NEARNESS;
    return near ? Double.parseDouble("1e" + Math.round(decades)) : otherwise;
  }

  private static String textAfter(String unit, String display) {
    int at = unit.isEmpty() ? -1 : display.lastIndexOf(unit);
    return at < 0 ? "" : display.substring(at + unit.length());
  }

  private static <T extends Enum<T>> Optional<T> constant(T[] constants, @Nullable Object name) {
    return Arrays.stream(constants).filter(constant -> constant.name().equals(name)).findFirst();
  }
}
