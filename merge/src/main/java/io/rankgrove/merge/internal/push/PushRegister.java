package io.rankgrove.merge.internal.push;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.rankgrove.merge.internal.push.SnapshotSlots.Address;
import io.rankgrove.merge.internal.push.Tickets.Ticket;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Sender;
import io.rankgrove.schemas.internal.push.PushClaim;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns the fragments of one job's pushes into ordinary ones. It runs in the transaction of the
 * partition that holds rank 0, so its answers hold across restarts and between instances. A retry
 * gets the rank and sequence of its first try, which makes it a repeat.
 */
public final class PushRegister {
  private static final String JOB = "job";
  private static final int MOST_ALIKE = 1_024;

  /** After this silence, a process may be forgotten to make room for another. */
  private static final long GONE_AFTER_MS = MINUTES.toMillis(5);

  private final PushStore store;
  private final Tickets tickets;

  /** Takes the way to texts that are stored, and deleted, with the job. Null deletes one. */
  public PushRegister(
      Function<String, @Nullable String> get, BiConsumer<String, @Nullable String> put) {
    store = new PushStore(get, put);
    tickets = new Tickets(store);
  }

  /** The fragment under its rank comes last, after any that the push calls for besides. */
  public List<Fragment> place(Fragment pushed, long arrivalMs) {
    PushClaim claim = PushClaim.of(pushed);
    PushedJob job = store.load(JOB).map(PushedJob::new).orElseGet(PushedJob::new);
    Ticket ticket = tickets.find(claim.digest()).orElseGet(() -> admit(claim, job, arrivalMs));
    Fragment.Builder ranked =
        pushed.toBuilder()
            .rank(ticket.rank())
            .span(ticket.startNs(), ticket.endNs())
            .metadata(Map.of());
    List<Fragment> fragments = new ArrayList<>();
    if (pushed.cumulative()) {
      fragments.addAll(placeSnapshot(ranked.build(), claim, ticket));
    } else {
      String source = Sender.PUSH_PREFIX + Long.toHexString(ticket.process());
      fragments.add(ranked.source(source).sequence(ticket.sequence()).build());
    }
    job.describe(fragments.get(fragments.size() - 1), pushed.metadata(), arrivalMs)
        .ifPresent(metadata -> fragments.add(0, metadata));
    store.save(JOB, job::write);
    return fragments;
  }

  private Ticket admit(PushClaim claim, PushedJob job, long arrivalMs) {
    String group = Long.toHexString(claim.group());
    List<PushingProcess> alike = new ArrayList<>();
    store.load(group).ifPresent(in -> alike.addAll(in.readList(() -> new PushingProcess(in))));
    PushingProcess process = PushingProcess.senderOf(claim, alike).orElse(null);
    if (process == null) {
      requireRoom(alike, arrivalMs);
      process = new PushingProcess(claim.digest(), job.rankFor(claim));
    }
    alike.remove(process);
    alike.add(process);
    keepLast(MOST_ALIKE, alike);

    long startNs = process.startOf(claim);
    long sequence = process.take(claim, arrivalMs);
    Ticket ticket =
        new Ticket(process.id, process.rank, sequence, startNs, claim.untilNs(), arrivalMs);
    tickets.issue(claim.digest(), ticket);
    store.save(group, out -> out.writeList(alike, one -> one.write(out)));
    return ticket;
  }

  /** A live process that was forgotten would come back as a new rank, and displace the next. */
  private static void requireRoom(List<PushingProcess> alike, long nowMs) {
    if (alike.size() == MOST_ALIKE && nowMs - alike.get(0).heardMs() < GONE_AFTER_MS) {
      throw RejectReason.LIMIT_EXCEEDED.because(
          "more than %,d processes push from one place and cannot be told apart; give each the label rank or instance",
          MOST_ALIKE);
    }
  }

  private List<Fragment> placeSnapshot(Fragment ranked, PushClaim claim, Ticket ticket) {
    String series = Long.toHexString(claim.series());
    String key = "levels/" + ticket.rank() + "/" + series;
    SnapshotSlots slots = store.load(key).map(SnapshotSlots::new).orElseGet(SnapshotSlots::new);
    SnapshotSlots.Placement placement = slots.place(claim.stream(), ticket);
    store.save(key, slots::write);

    List<Fragment> fragments = new ArrayList<>();
    Fragment.Builder empty =
        Fragment.builder(ranked.job(), series, 0)
            .rank(ranked.rank())
            .host(ranked.host())
            .span(ranked.startNs(), ranked.endNs())
            .cumulative(true);
    placement.emptied().forEach(address -> fragments.add(at(address, series, empty)));
    fragments.add(at(placement.address(), series, ranked.toBuilder()));
    return fragments;
  }

  private static Fragment at(Address address, String series, Fragment.Builder snapshot) {
    return snapshot
        .source(Sender.PUSH_PREFIX + series + "/" + address.slot())
        .sequence(address.sequence())
        .build();
  }

  static void keepLast(int count, List<?> items) {
    items.subList(0, Math.max(0, items.size() - count)).clear();
  }
}
