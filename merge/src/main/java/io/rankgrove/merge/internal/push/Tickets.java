package io.rankgrove.merge.internal.push;

import static java.util.concurrent.TimeUnit.HOURS;

import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.Optional;

/** What a job's pushes were given: those of its last hour, and at least its latest thousand. */
final class Tickets {
  private static final long KEPT_MS = HOURS.toMillis(1);
  private static final int LEAST_KEPT = 1_000;

  /** More than one, so that the count falls again after a busy hour. */
  private static final int EXPIRED_PER_ISSUE = 4;

  private static final String ISSUED = "issued";

  private final PushStore store;

  record Ticket(long process, int rank, long sequence, long startNs, long endNs, long arrivalMs) {
    private static Ticket read(AvroReader in) {
      return new Ticket(
          in.readLong(), in.readInt(), in.readLong(), in.readLong(), in.readLong(), in.readLong());
    }

    private void write(AvroWriter out) {
      out.writeLong(process).writeInt(rank).writeLong(sequence);
      out.writeLong(startNs).writeLong(endNs).writeLong(arrivalMs);
    }
  }

  Tickets(PushStore store) {
    this.store = store;
  }

  Optional<Ticket> find(long digest) {
    return store.load(keyOf(digest)).map(Ticket::read);
  }

  void issue(long digest, Ticket ticket) {
    Optional<AvroReader> numbers = store.load(ISSUED);
    long first = numbers.map(AvroReader::readLong).orElse(0L);
    long number = numbers.map(AvroReader::readLong).orElse(0L);
    store.save(keyOf(digest), ticket::write);
    store.save(placeOf(number), out -> out.writeLong(digest).writeLong(ticket.arrivalMs));
    long end = Math.min(first + EXPIRED_PER_ISSUE, number + 1 - LEAST_KEPT);
    long kept = expire(first, end, ticket.arrivalMs - KEPT_MS);
    store.save(ISSUED, out -> out.writeLong(kept).writeLong(number + 1));
  }

  /** Returns the number of the first that is left. */
  private long expire(long first, long end, long beforeMs) {
    long number = first;
    for (; number < end; number++) {
      AvroReader issued = store.load(placeOf(number)).orElseThrow();
      long digest = issued.readLong();
      if (issued.readLong() >= beforeMs) {
        break;
      }
      store.delete(keyOf(digest));
      store.delete(placeOf(number));
    }
    return number;
  }

  private static String keyOf(long digest) {
    return "ticket/" + Long.toHexString(digest);
  }

  private static String placeOf(long number) {
    return ISSUED + "/" + number;
  }
}
