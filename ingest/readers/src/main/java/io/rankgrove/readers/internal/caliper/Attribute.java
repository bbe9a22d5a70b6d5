package io.rankgrove.readers.internal.caliper;

import java.util.Map;
import java.util.Set;

/**
 * One of Caliper's keys.
 *
 * @param alias the name that a query gave it, or empty
 * @param properties Caliper's flags
 */
record Attribute(String name, String alias, String unit, boolean numeric, int properties) {
  static final String RANK = "mpi.rank";
  static final String WORLD_SIZE = "mpi.world.size";
  static final String OPENMP_THREAD = "omp.thread.id";
  static final String POSIX_THREAD = "pthread.id";
  static final String CALL_PATH = "source.function#callpath.address";
  private static final String ALIAS = "attribute.alias";
  private static final String UNIT = "attribute.unit";

  static final int AS_VALUE = 1;
  private static final int HIDDEN = 128;
  private static final int NESTED = 256;
  private static final int GLOBAL = 512;

  private static final Set<String> NUMERIC_TYPES = Set.of("int", "uint", "double");
  private static final Set<String> PLACES = Set.of(RANK, OPENMP_THREAD, POSIX_THREAD);

  /** Takes the alias and the unit from the attributes that describe this one. */
  static Attribute of(String name, String type, int properties, Map<String, String> description) {
    return new Attribute(
        name,
        description.getOrDefault(ALIAS, ""),
        description.getOrDefault(UNIT, ""),
        NUMERIC_TYPES.contains(type),
        properties);
  }

  /** Whether its values are numbers that were measured, unlike a rank or a label. */
  boolean isMeasured() {
    return numeric && (properties & AS_VALUE) != 0 && !isGlobal() && !isPlace();
  }

  boolean isPlace() {
    return PLACES.contains(name);
  }

  /** Caliper keeps the parts of a mean in such attributes. */
  boolean isHidden() {
    return (properties & HIDDEN) != 0;
  }

  /** Whether its values are regions, which together make a record's path. */
  boolean isRegion() {
    return (properties & NESTED) != 0 && !isHidden();
  }

  boolean isGlobal() {
    return (properties & GLOBAL) != 0;
  }
}
