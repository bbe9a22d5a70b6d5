package io.rankgrove.model;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Part of one thread's call tree with its numbers: the unit that is sent and merged. Immutable, and
 * well-formed once built.
 */
public final class Fragment {
  /** The value of {@link #openNode} when no region is open. */
  public static final int NOTHING_OPEN = -1;

  /** The metadata key under which a source names the metric to show when a user chooses none. */
  public static final String DEFAULT_METRIC = "default_metric";

  /**
   * The metadata key under which a source lists the levels that it has, such as {@code node,rank}.
   * It sends 0 for the others, and outputs leave them out.
   */
  public static final String INDEX = "index_levels";

  /**
   * The metadata key under which a sender with a rank count of 0 says that its job may have further
   * ranks. The job is then not complete until some sender gives the count.
   */
  public static final String UNKNOWN_RANK_COUNT = "rankgrove.unknown_rank_count";

  /** The metadata key for a sentence that readers of the job's numbers are shown as a warning. */
  public static final String WARNING = "source_warning";

  /**
   * The metadata key under which a rank says how it died: {@code exit:N}, {@code signal:SIGNAME},
   * {@code abort:N}, {@code mpi_error:N} or {@code exception:TYPE}, optionally with a space and the
   * epoch milliseconds. Like all keys that start with {@code rankgrove.}, it is not part of the
   * job's metadata.
   */
  public static final String FAILURE = "rankgrove.failure";

  /**
   * The metadata key that describes the MPI call which is the fragment's open node, such as {@code
   * peer=1;tag=7;communicator=MPI_COMM_WORLD}. It holds until the thread's next fragment.
   */
  public static final String OPEN_CALL = "rankgrove.open_call";

  /**
   * The metadata key for the most seconds that one push has covered, in a job whose ranks send at
   * intervals and do not say when they end.
   */
  @Internal public static final String PUSH_INTERVAL = "push_interval_sec";

  private static final int MAX_NOTES_BYTES = 256 * 1024;

  private final Builder fields;

  private Fragment(Builder builder) {
    fields = builder.copy();
    JobNames.check(job());
    checkAddress();
    checkContent();
  }

  /**
   * Starts a delta of rank 0 and thread 0, in one part and without nodes.
   *
   * @param source one life of one sender
   * @param sequence unique per source, rank and thread; deltas count 0, 1, 2 and so on
   */
  public static Builder builder(String job, String source, long sequence) {
    return new Builder().job(job).source(source).sequence(sequence);
  }

  public Builder toBuilder() {
    return fields.copy();
  }

  public String job() {
    return fields.job;
  }

  public int rank() {
    return fields.rank;
  }

  public int thread() {
    return fields.thread;
  }

  /** The job's number of ranks, or 0 if the sender does not know it. */
  public int rankCount() {
    return fields.rankCount;
  }

  public String host() {
    return fields.host;
  }

  public String source() {
    return fields.source;
  }

  public long sequence() {
    return fields.sequence;
  }

  public int part() {
    return fields.part;
  }

  public int partCount() {
    return fields.partCount;
  }

  /** Whether it replaces the source's earlier cumulative fragments of this rank and thread. */
  public boolean cumulative() {
    return fields.cumulative;
  }

  /** Whether the source sends nothing after it for this rank. */
  public boolean last() {
    return fields.last;
  }

  /** The start of the time covered, in nanoseconds since the epoch, or 0 if unknown. */
  public long startNs() {
    return fields.startNs;
  }

  /** The end of the time covered, in nanoseconds since the epoch, or 0 if unknown. */
  public long endNs() {
    return fields.endNs;
  }

  /** The position of the innermost region open at the end, or {@link #NOTHING_OPEN}. */
  public int openNode() {
    return fields.openNode;
  }

  /** What was varied between runs, such as the problem size. */
  public Map<String, String> parameters() {
    return fields.parameters;
  }

  public Map<String, String> metadata() {
    return fields.metadata;
  }

  public Shape shape() {
    return fields.shape;
  }

  public List<MetricColumn> columns() {
    return fields.columns;
  }

  @Internal
  public SequenceStamp stamp() {
    Sender sender = new Sender(source(), rank(), thread());
    return new SequenceStamp(sender, sequence(), part(), partCount(), cumulative());
  }

  private void checkAddress() {
    stamp().check();
    if (rankCount() < 0) {
      throw RejectReason.BAD_FIELD.because(
          "the rank count %d is negative; give 0 if it is unknown", rankCount());
    }
    if (rankCount() > 0 && rank() >= rankCount()) {
      throw RejectReason.BAD_FIELD.because(
          "rank %d is outside the rank count of %d; ranks count from 0", rank(), rankCount());
    }
    if (source().length() + host().length() > SequenceStamp.MAX_SOURCE_LENGTH) {
      throw RejectReason.BAD_FIELD.because(
          "a fragment's source and host have at most %,d characters",
          SequenceStamp.MAX_SOURCE_LENGTH);
    }
  }

  private void checkContent() {
    int notesBytes = Shape.textBytes(parameters()) + Shape.textBytes(metadata());
    if (notesBytes > MAX_NOTES_BYTES) {
      throw RejectReason.LIMIT_EXCEEDED.because(
          "parameters and metadata take %,d bytes, past the limit of %,d; send less of them",
          notesBytes, MAX_NOTES_BYTES);
    }
    if (openNode() < NOTHING_OPEN || openNode() >= shape().size()) {
      throw RejectReason.BAD_SHAPE.because(
          "the open node %d is not among the shape's %,d; give -1 for none",
          openNode(), shape().size());
    }
    Set<String> names = new HashSet<>();
    for (MetricColumn column : columns()) {
      column.check(shape().size());
      if (!names.add(column.metric().name())) {
        throw RejectReason.BAD_COLUMN.because(
            "metric '%s' has two columns; give it one", column.metric().name());
      }
    }
  }

  /** Sets the fields of a fragment, which its accessors describe. */
  public static final class Builder {
    private String job = "";
    private int rank;
    private int thread;
    private int rankCount;
    private String host = "";
    private String source = "";
    private long sequence;
    private int part;
    private int partCount = 1;
    private boolean cumulative;
    private boolean last;
    private long startNs;
    private long endNs;
    private int openNode = NOTHING_OPEN;
    private Map<String, String> parameters = Map.of();
    private Map<String, String> metadata = Map.of();
    private Shape shape = Shape.EMPTY;
    private List<MetricColumn> columns = List.of();

    private Builder() {}

    public Builder job(String job) {
      this.job = job;
      return this;
    }

    public Builder rank(int rank) {
      this.rank = rank;
      return this;
    }

    public Builder thread(int thread) {
      this.thread = thread;
      return this;
    }

    public Builder rankCount(int rankCount) {
      this.rankCount = rankCount;
      return this;
    }

    public Builder host(String host) {
      this.host = host;
      return this;
    }

    public Builder source(String source) {
      this.source = source;
      return this;
    }

    public Builder sequence(long sequence) {
      this.sequence = sequence;
      return this;
    }

    public Builder part(int part, int partCount) {
      this.part = part;
      this.partCount = partCount;
      return this;
    }

    public Builder cumulative(boolean cumulative) {
      this.cumulative = cumulative;
      return this;
    }

    public Builder last(boolean last) {
      this.last = last;
      return this;
    }

    public Builder span(long startNs, long endNs) {
      this.startNs = startNs;
      this.endNs = endNs;
      return this;
    }

    public Builder openNode(int openNode) {
      this.openNode = openNode;
      return this;
    }

    public Builder parameters(Map<String, String> parameters) {
      this.parameters = Map.copyOf(parameters);
      return this;
    }

    public Builder metadata(Map<String, String> metadata) {
      this.metadata = Map.copyOf(metadata);
      return this;
    }

    public Builder shape(Shape shape) {
      this.shape = shape;
      return this;
    }

    public Builder columns(List<MetricColumn> columns) {
      this.columns = List.copyOf(columns);
      return this;
    }

    public Builder columns(MetricColumn... columns) {
      return columns(List.of(columns));
    }

    /**
     * Checks the fragment whole.
     *
     * @throws InvalidFragmentException if any part of it is wrong
     */
    public Fragment build() {
      return new Fragment(this);
    }

    private Builder copy() {
      return builder(job, source, sequence)
          .rank(rank)
          .thread(thread)
          .rankCount(rankCount)
          .host(host)
          .part(part, partCount)
          .cumulative(cumulative)
          .last(last)
          .span(startNs, endNs)
          .openNode(openNode)
          .parameters(parameters)
          .metadata(metadata)
          .shape(shape)
          .columns(columns);
    }
  }
}
