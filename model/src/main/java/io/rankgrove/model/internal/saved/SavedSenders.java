package io.rankgrove.model.internal.saved;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.merge.ReservedMetadata;
import io.rankgrove.model.internal.read.PartMarks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The fewest senders from whose ledgers a job's status and open paths follow again. */
final class SavedSenders {
  /** The parameters and metadata of all ranks together may not fit one fragment. */
  private static final int NOTE_CHARS_PER_SENDER = 64 * 1024;

  private final JobStatus status;
  private final int declaredRanks;
  private final Map<Integer, List<OpenPath>> openByRank = new HashMap<>();

  private record OpenPath(PartMarks.OpenRegion region, Shape path) {}

  SavedSenders(JobStatus status) {
    this.status = status;
    BitSet known = new BitSet();
    status.ranks().forEach(rank -> known.set(rank.rank()));
    status.missingRanks().forEach(known::set);
    // A rank that is neither heard from nor missed is beyond what anyone declared.
    int mostDeclared = status.rankCountKnown() ? status.rankCount() : status.rankCount() - 1;
    declaredRanks = Math.min(known.nextClearBit(0), mostDeclared);
  }

  void addOpen(PartMarks.OpenRegion open, Subtrees subtrees) {
    openByRank
        .computeIfAbsent(open.rank(), rank -> new ArrayList<>())
        .add(new OpenPath(open, subtrees.path(open.node())));
  }

  void forEach(Consumer<SavedPiece> pieces) {
    for (RankStatus rank : status.ranks()) {
      List<OpenPath> open = openByRank.getOrDefault(rank.rank(), List.of());
      NavigableSet<Integer> threads = new TreeSet<>();
      open.forEach(one -> threads.add(one.region.thread()));
      for (int thread = 0; threads.size() < rank.threads(); thread++) {
        threads.add(thread);
      }
      for (OpenPath one : open) {
        Fragment.Builder sender =
            sender(rank, "open", one.region.thread()).shape(one.path).openNode(one.path.size() - 1);
        if (!one.region.call().isEmpty()) {
          sender.metadata(Map.of(Fragment.OPEN_CALL, one.region.call()));
        }
        pieces.accept(
            new SavedPiece.SenderState(
                one.region.heardMs(), one.region.stayedNs(), false, sender.build()));
      }
      if (rank.rank() == status.ranks().get(0).rank()) {
        saveNotes(rank, threads.first(), pieces);
      }
      for (int life = 1; life < rank.lives(); life++) {
        pieces.accept(life(rank, life, threads.first()));
      }
      threads.forEach(thread -> pieces.accept(life(rank, 0, thread)));
    }
  }

  private void saveNotes(RankStatus rank, int thread, Consumer<SavedPiece> pieces) {
    Map<String, String> marks = new HashMap<>();
    if (status.pinned()) {
      marks.put(ReservedMetadata.PINNED, "true");
    }
    if (!status.rankCountKnown()) {
      marks.put(Fragment.UNKNOWN_RANK_COUNT, "true");
    }
    long endNs = TimeUnit.MILLISECONDS.toNanos(status.endedMs());
    pieces.accept(state(rank, false, sender(rank, "job", thread).span(0, endNs).metadata(marks)));
    List<Map<String, String>> parameters = chunks(status.parameters());
    for (int i = 0; i < parameters.size(); i++) {
      Fragment.Builder sender = sender(rank, "parameters-" + i, thread);
      pieces.accept(state(rank, false, sender.parameters(parameters.get(i))));
    }
    List<Map<String, String>> metadata = chunks(status.metadata());
    if (status.state() == JobState.HUNG) {
      metadata.add(Map.of(ReservedMetadata.HUNG, "true"));
    }
    for (int i = 0; i < metadata.size(); i++) {
      Fragment.Builder sender = sender(rank, "metadata-" + i, thread);
      pieces.accept(state(rank, false, sender.metadata(metadata.get(i))));
    }
  }

  private SavedPiece life(RankStatus rank, int number, int thread) {
    Fragment.Builder sender = sender(rank, "life-" + number, thread);
    rank.failure().ifPresent(failure -> ReservedMetadata.report(failure, sender));
    return state(rank, true, sender);
  }

  private Fragment.Builder sender(RankStatus rank, String source, int thread) {
    return Fragment.builder(status.job(), source, 0)
        .rank(rank.rank())
        .thread(thread)
        .rankCount(rank.rank() < declaredRanks ? declaredRanks : 0)
        .host(rank.host())
        .cumulative(true)
        .last(rank.finished());
  }

  private static SavedPiece state(RankStatus rank, boolean life, Fragment.Builder sender) {
    return new SavedPiece.SenderState(rank.updatedMs(), 0, life, sender.build());
  }

  private static List<Map<String, String>> chunks(Map<String, String> notes) {
    List<Map<String, String>> chunks = new ArrayList<>();
    int chars = 0;
    for (Map.Entry<String, String> note : notes.entrySet()) {
      int more = note.getKey().length() + note.getValue().length();
      if (chunks.isEmpty() || chars + more > NOTE_CHARS_PER_SENDER) {
        chunks.add(new HashMap<>());
        chars = 0;
      }
      chunks.get(chunks.size() - 1).put(note.getKey(), note.getValue());
      chars += more;
    }
    return chunks;
  }
}
