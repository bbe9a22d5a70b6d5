package io.rankgrove.readers.internal.jobs;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.readers.internal.DecompressedFile;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.WholeJob;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.RangesCodec;
import io.rankgrove.schemas.internal.RecordAddress;
import io.rankgrove.schemas.internal.SpoolFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One job's records in some segments, which are only read. Damage is skipped, with a warning. */
record JobInSpool(String name, List<Input> segments, Limits limits) implements WholeJob {
  /** As a server has it by default. */
  private static final Duration STALL_AFTER = Duration.ofMinutes(1);

  /** A Python worker shares its thread numbers with earlier ones, and counts on from the time. */
  private static final long FIRST_SEQUENCE_OF_A_CLOCK = 1L << 40;

  @Override
  public InMemoryJob merge() {
    Replay replay =
        new Replay(
            limits, HeapJob.asServedAt(name, limits, System.currentTimeMillis(), STALL_AFTER));
    forEachOwn(replay::add, replay.job::warn);
    List<Integer> incomplete = replay.ranksWithoutStart();
    if (!incomplete.isEmpty()) {
      replay.job.warn(
          "the spool lacks the first records of %s, so the values are too low; 'rankgrove watch' removes what it has sent to a server"
              .formatted(IntegerSet.describeRanks(incomplete)));
    }
    return new InMemoryJob(replay.job);
  }

  /** Whatever can be read of a spool is sent, as {@code watch} would send it. */
  @Override
  public void check() {
    forEachOwn((segment, record) -> {}, warning -> {});
  }

  @Override
  public Optional<byte[]> precondition(String job) {
    return Optional.empty();
  }

  @Override
  public void records(String job, Consumer<byte[]> records, Consumer<String> warnings) {
    forEachOwn(
        (segment, record) -> {
          byte[] renamed = InputRecords.withJob(record, job);
          InputRecords.checkFraming(renamed);
          records.accept(renamed);
        },
        warnings);
  }

  /** Returns what the first thing was that had to be skipped. The action may refuse a record. */
  static Optional<String> forEachRecord(Input segment, BiConsumer<RecordAddress, byte[]> action) {
    List<String> refusals = new ArrayList<>(1);
    Consumer<byte[]> records =
        record -> {
          try {
            action.accept(SpoolFormat.addressOf(record), record);
          } catch (InvalidFragmentException e) {
            if (e.limit().isPresent()) {
              throw e;
            }
            if (refusals.isEmpty()) {
              refusals.add(String.valueOf(e.getMessage()));
            }
          }
        };
    return ReadErrors.naming(
        segment.name(),
        () -> {
          try (DecompressedFile file = segment.unpacked()) {
            Segment read = Segment.UNREAD;
            do {
              read = read.readOn(file.path(), true, records);
            } while (read.state() == Segment.State.MORE);
            return Optional.ofNullable(read.finished().damage())
                .or(() -> refusals.stream().findFirst());
          }
        });
  }

  static long modifiedMs(Input segment) {
    return TimeUnit.NANOSECONDS.toMillis(segment.modifiedNs());
  }

  private void forEachOwn(BiConsumer<Input, byte[]> action, Consumer<String> warnings) {
    List<String> faults = new ArrayList<>();
    for (Input segment : segments) {
      forEachRecord(
              segment,
              (address, record) -> {
                if (address.job().equals(name)) {
                  action.accept(segment, record);
                }
              })
          .ifPresent(fault -> faults.add(segment.fileName() + " (" + fault + ")"));
    }
    if (!faults.isEmpty()) {
      warnings.accept("what cannot be read is left out of " + ReadErrors.some(faults));
    }
  }

  /** Merges each record as if it had arrived as soon as it was written. */
  private static final class Replay {
    final HeapJob job;
    final FragmentDecoder decoder;

    /** Deltas count from 0, and the oldest are removed first. Later gaps need not be losses. */
    final Map<Sender, Long> firstDeltas = new HashMap<>();

    Replay(Limits limits, HeapJob job) {
      this.job = job;
      decoder = new FragmentDecoder(limits);
    }

    void add(Input segment, byte[] record) {
      switch (RecordAddress.of(record).type()) {
        case FRAGMENT -> {
          Fragment fragment = decoder.decode(record);
          job.add(fragment, arrivalMs(fragment.endNs(), segment));
          // A report of a failure has a sequence that no delta reaches.
          if (!fragment.cumulative() && !fragment.metadata().containsKey(Fragment.FAILURE)) {
            firstDeltas.merge(fragment.stamp().sender(), fragment.sequence(), Math::min);
          }
        }
        case RANGES -> job.add(RangesCodec.decode(record), modifiedMs(segment));
        default -> {
          InputRecords.Revision revision = InputRecords.Revision.decode(record);
          job.files().revise(revision.source(), revision.sequence());
        }
      }
    }

    List<Integer> ranksWithoutStart() {
      return firstDeltas.entrySet().stream()
          .filter(sent -> sent.getValue() > 0 && sent.getValue() < FIRST_SEQUENCE_OF_A_CLOCK)
          .map(sent -> sent.getKey().rank())
          .distinct()
          .sorted()
          .toList();
    }

    private static long arrivalMs(long endNs, Input segment) {
      return endNs > 0 ? TimeUnit.NANOSECONDS.toMillis(endNs) : modifiedMs(segment);
    }
  }
}
