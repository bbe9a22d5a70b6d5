package io.rankgrove.readers.internal.timemory;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that describe a component, as the file gave them. Any may be missing. */
record ComponentHeader(Map<String, Object> fields) {
  private static final Set<String> CLOCKS =
      Set.of("cpu", "user", "sys", "thread_cpu", "process_cpu");

  /** The text for one item of a field that has one per item, or one for all. */
  String text(String field, int item) {
    return item(field, item) instanceof String text ? text.strip() : "";
  }

  /** The divisor that the header gives from raw to shown values. */
  double unitValue(int item) {
    double divisor = item("unit_value", item) instanceof Number n ? n.doubleValue() : 1;
    return divisor > 0 && Double.isFinite(divisor) ? divisor : 1;
  }

  /** How many items {@code type} names, or 0 if it is no list. */
  int labelCount() {
    return fields.get("type") instanceof List<?> labels ? labels.size() : 0;
  }

  boolean threadScoped() {
    return Objects.equals(fields.get("thread_scope_only"), true);
  }

  int rankCount() {
    return Stream.of("num_ranks", "process_count", "mpi_size", "upcxx_size")
        .mapToInt(field -> fields.get(field) instanceof Integer count ? count : 0)
        .reduce(0, Math::max);
  }

  /** The component's name for a key in a file. Older files write it in capitals, or not at all. */
  String id(String key) {
    if (!key.equals(Document.UNNAMED)) {
      return key.equals(key.toUpperCase(Locale.ROOT)) ? key.toLowerCase(Locale.ROOT) : key;
    }
    String type = text("type", 0);
    if (type.equals("wall") || type.equals("real")) {
      return "wall_clock";
    }
    return CLOCKS.contains(type) ? type + "_clock" : type.replace(' ', '_');
  }

  /** The other names by which timemory knows the component. */
  Stream<String> aliases() {
    Object ids = fields.get("properties") instanceof Map<?, ?> known ? known.get("ids") : null;
    return Stream.concat(
        SmallJson.items(ids).stream().map(Object::toString), Stream.of(text("type", 0)));
  }

  private @Nullable Object item(String field, int item) {
    Object value = fields.get(field);
    if (!(value instanceof Map<?, ?> || value instanceof List<?>)) {
      return value;
    }
    List<?> items = SmallJson.items(value);
    return item < items.size() ? items.get(item) : null;
  }
}
