package io.rankgrove.merge.internal.push;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rankgrove.merge.internal.push.Tickets.Ticket;
import io.rankgrove.model.RejectReason;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The snapshots of one metric that count on one rank. Those of one time with different labels add
 * up, so each has a slot, which is a source of its own. A snapshot supersedes all that ended before
 * the middle of its span, whatever their labels.
 */
final class SnapshotSlots {
  private static final int MOST_SLOTS = 1_024;

  /** Of snapshots that end in the same millisecond, the last to arrive counts. */
  private static final int SEQUENCES_PER_MS = 1_024;

  private static final Slot FREE = new Slot(0, -1);

  private final List<Slot> slots = new ArrayList<>();
  private long supersededUpToMs = -1;

  private record Slot(long stream, long endMs) {}

  /** The slot and the sequence of a cumulative fragment. */
  record Address(int slot, long sequence) {}

  /**
   * @param emptied where superseded snapshots must be replaced by empty ones
   */
  record Placement(Address address, List<Address> emptied) {}

  SnapshotSlots() {}

  SnapshotSlots(AvroReader in) {
    supersededUpToMs = in.readLong();
    slots.addAll(in.readList(() -> new Slot(in.readLong(), in.readLong())));
  }

  void write(AvroWriter out) {
    out.writeLong(supersededUpToMs);
    out.writeList(slots, slot -> out.writeLong(slot.stream).writeLong(slot.endMs));
  }

  /** All parts and retries of a snapshot get one address, for as long as it counts. */
  Placement place(long stream, Ticket ticket) {
    // An end in the future would outrank every snapshot until then.
    long endMs = Math.min(NANOSECONDS.toMillis(ticket.endNs()), ticket.arrivalMs());
    if (endMs <= supersededUpToMs) {
      // The first slot has had a higher sequence, so this is dropped as a repeat.
      return new Placement(new Address(0, 0), List.of());
    }
    long halfMs = Math.max(1, NANOSECONDS.toMillis(ticket.endNs() - ticket.startNs()) / 2);
    supersededUpToMs = Math.max(supersededUpToMs, endMs - halfMs);
    int own = slotFor(stream);
    slots.set(own, new Slot(stream, Math.max(endMs, slots.get(own).endMs)));
    List<Address> emptied = new ArrayList<>();
    for (int at = 0; at < slots.size(); at++) {
      if (!slots.get(at).equals(FREE) && isSuperseded(at)) {
        slots.set(at, FREE);
        emptied.add(new Address(at, sequence(supersededUpToMs, SEQUENCES_PER_MS - 1)));
      }
    }
    long order = ticket.sequence() % (SEQUENCES_PER_MS - 1);
    return new Placement(new Address(own, sequence(endMs, order)), emptied);
  }

  private int slotFor(long stream) {
    return IntStream.concat(
            IntStream.range(0, slots.size())
                .filter(at -> !isSuperseded(at) && slots.get(at).stream == stream),
            IntStream.range(0, slots.size()).filter(this::isSuperseded))
        .findFirst()
        .orElseGet(this::addSlot);
  }

  private int addSlot() {
    if (slots.size() == MOST_SLOTS) {
      throw RejectReason.LIMIT_EXCEEDED.because(
          "a rank has levels of one time under more than %,d sets of labels; send fewer",
          MOST_SLOTS);
    }
    slots.add(FREE);
    return slots.size() - 1;
  }

  private boolean isSuperseded(int slot) {
    return slots.get(slot).endMs <= supersededUpToMs;
  }

  private static long sequence(long ms, long order) {
    return ms * SEQUENCES_PER_MS + order;
  }
}
