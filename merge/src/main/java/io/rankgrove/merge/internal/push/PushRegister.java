package io.rankgrove.merge.internal.push;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.push.PushClaim;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns the fragments of one job's pushes into ordinary ones. It runs in the transaction of the
 * partition that holds rank 0, so its answers hold across restarts and between instances. A retry
 * gets the rank and sequence of its first try, which makes it a repeat.
 *
 * <pre>
 * push:job                  a {@link PushedJob}
 * push:GROUP                the {@link PushingProcess}es that look alike, least lately heard first
 * push:PROCESS/BUCKET       the tickets of a process's latest pushes, by their digests
 * </pre>
 */
public final class PushRegister {
  private static final String JOB = "job";
  private static final int MOST_ALIKE = 1_024;

  /** A ticket lasts for 4,096 pushes on average, and all but surely for 1,000. */
  private static final int BUCKETS = 256;

  private static final int TICKETS_PER_BUCKET = 16;

  /** Of snapshots that end in the same millisecond, the last to arrive counts. */
  private static final int SNAPSHOTS_PER_MS = 1_024;

  private final Function<String, @Nullable String> get;
  private final BiConsumer<String, String> put;

  /** What a push was given. */
  private record Ticket(long digest, long sequence, long startNs, long endNs) {}

  private record Placement(PushingProcess process, Ticket ticket) {}

  /** Takes the way to texts that are stored, and deleted, with the job. */
  public PushRegister(Function<String, @Nullable String> get, BiConsumer<String, String> put) {
    this.get = get;
    this.put = put;
  }

  /** The fragment under its rank comes last, after the job's metadata if that has changed. */
  public List<Fragment> place(Fragment pushed) {
    PushClaim claim = PushClaim.of(pushed);
    PushedJob job = load(JOB).map(PushedJob::new).orElseGet(PushedJob::new);
    String group = Long.toHexString(claim.group());
    List<PushingProcess> alike = loadList(group, PushingProcess::new);
    Placement placement = earlier(claim, alike).orElse(null);
    if (placement == null) {
      placement = admit(claim, alike, job);
      save(group, out -> out.writeList(alike, process -> process.write(out)));
    }
    Fragment placed = address(pushed, placement);
    List<Fragment> fragments = new ArrayList<>();
    job.describe(placed, pushed.metadata()).ifPresent(fragments::add);
    save(JOB, job::write);
    fragments.add(placed);
    return fragments;
  }

  private Optional<Placement> earlier(PushClaim claim, List<PushingProcess> alike) {
    return alike.stream()
        .flatMap(
            process ->
                tickets(process, claim).stream()
                    .filter(ticket -> ticket.digest == claim.digest())
                    .map(ticket -> new Placement(process, ticket)))
        .findFirst();
  }

  private Placement admit(PushClaim claim, List<PushingProcess> alike, PushedJob job) {
    PushingProcess process =
        PushingProcess.senderOf(claim, alike)
            .orElseGet(() -> new PushingProcess(claim.digest(), job.rankFor(claim)));
    alike.remove(process);
    alike.add(process);
    keepLast(MOST_ALIKE, alike);

    long startNs = process.startOf(claim);
    Ticket ticket = new Ticket(claim.digest(), process.take(claim), startNs, claim.untilNs());
    List<Ticket> bucket = tickets(process, claim);
    bucket.add(ticket);
    keepLast(TICKETS_PER_BUCKET, bucket);
    save(bucketOf(process, claim), out -> out.writeList(bucket, one -> write(one, out)));
    return new Placement(process, ticket);
  }

  /** A snapshot replaces the rank's earlier ones of the same metrics. */
  private static Fragment address(Fragment pushed, Placement placement) {
    Ticket ticket = placement.ticket;
    Fragment.Builder placed =
        pushed.toBuilder()
            .rank(placement.process.rank)
            .span(ticket.startNs, ticket.endNs)
            .metadata(Map.of());
    if (!pushed.cumulative()) {
      String source = Sender.PUSH_PREFIX + Long.toHexString(placement.process.id);
      return placed.source(source).sequence(ticket.sequence).build();
    }
    long order =
        NANOSECONDS.toMillis(ticket.endNs) * SNAPSHOTS_PER_MS + ticket.sequence % SNAPSHOTS_PER_MS;
    List<String> metrics = pushed.columns().stream().map(c -> c.metric().name()).sorted().toList();
    return placed
        .source(Sender.PUSH_PREFIX + FileNotice.name(metrics.toString()))
        .sequence(order)
        .build();
  }

  private List<Ticket> tickets(PushingProcess process, PushClaim claim) {
    return loadList(
        bucketOf(process, claim),
        in -> new Ticket(in.readLong(), in.readLong(), in.readLong(), in.readLong()));
  }

  private static void write(Ticket ticket, AvroWriter out) {
    out.writeLong(ticket.digest).writeLong(ticket.sequence);
    out.writeLong(ticket.startNs).writeLong(ticket.endNs);
  }

  private static String bucketOf(PushingProcess process, PushClaim claim) {
    return Long.toHexString(process.id) + "/" + Math.floorMod(claim.digest(), BUCKETS);
  }

  static void keepLast(int count, List<?> items) {
    items.subList(0, Math.max(0, items.size() - count)).clear();
  }

  private <T> List<T> loadList(String key, Function<AvroReader, T> item) {
    return new ArrayList<>(
        load(key).map(in -> in.readList(() -> item.apply(in))).orElse(List.of()));
  }

  private Optional<AvroReader> load(String key) {
    return Optional.ofNullable(get.apply("push:" + key))
        .map(text -> StoredFormat.open(Base64.getDecoder().decode(text)));
  }

  private void save(String key, Consumer<AvroWriter> fields) {
    AvroWriter out = StoredFormat.start();
    fields.accept(out);
    put.accept("push:" + key, Base64.getEncoder().encodeToString(out.toBytes()));
  }
}
