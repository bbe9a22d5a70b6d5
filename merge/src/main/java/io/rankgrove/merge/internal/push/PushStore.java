package io.rankgrove.merge.internal.push;

import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.Base64;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The register's entries, among the texts that are stored, and deleted, with the job.
 *
 * <pre>
 * push:job                  a {@link PushedJob}
 * push:GROUP                the {@link PushingProcess}es that look alike, least lately heard first
 * push:levels/RANK/SERIES   the {@link SnapshotSlots} of a rank's metric
 * push:ticket/DIGEST        one of the {@link Tickets}
 * push:issued/NUMBER        the digest and arrival of each of those, in the order of their issue
 * push:issued               the first and the next of those numbers
 * </pre>
 */
record PushStore(Function<String, @Nullable String> get, BiConsumer<String, @Nullable String> put) {
  private static final String PREFIX = "push:";

  Optional<AvroReader> load(String key) {
    return Optional.ofNullable(get.apply(PREFIX + key))
        .map(text -> StoredFormat.open(Base64.getDecoder().decode(text)));
  }

  void save(String key, Consumer<AvroWriter> fields) {
    AvroWriter out = StoredFormat.start();
    fields.accept(out);
    put.accept(PREFIX + key, Base64.getEncoder().encodeToString(out.toBytes()));
  }

  void delete(String key) {
    put.accept(PREFIX + key, null);
  }
}
