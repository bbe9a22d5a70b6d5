package io.rankgrove.model.internal.history;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Layer;
import io.rankgrove.model.Metric;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.internal.merge.JobMerger;
import io.rankgrove.model.internal.tree.Cells;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;

/**
 * Adds each delta to the windows that its time span touches, in proportion. It refuses nothing and
 * never touches the job's totals, whatever the sender's clock says.
 */
public final class HistoryWriter implements JobMerger.Follower {
  /** A time further back than this, or a longer span, is taken for a clock that was never set. */
  private static final long BELIEVED_MS = Duration.ofDays(365).toMillis();

  /** A large delta over a long span would otherwise be stored some hundred times over at once. */
  private static final long MOST_SHARES = 4_000_000;

  private static final long NS_PER_MS = 1_000_000;

  /** Readers derive a metric's partner per layer, so those that need it are kept apart. */
  private static final long WITHOUT_PARTNER = 0;

  private static final long WITH_PARTNER = 1;

  private final HistoryStorage storage;

  public HistoryWriter(HistoryStorage storage) {
    this.storage = storage;
  }

  @Override
  public void added(Fragment fragment, long arrivalMs, int metricId, Metric metric, Cells cells) {
    if (fragment.cumulative() || !fragment.shape().edges().isEmpty()) {
      leaveOut();
      return;
    }
    Interval span = span(fragment, arrivalMs);
    HistoryExtent covered = new HistoryExtent(span.startMs(), span.endMs(), false);
    List<Interval> windows = storage.extent().plus(covered).windows(span);
    if ((windows.size() - 1L) * fragment.shape().size() * fragment.columns().size() > MOST_SHARES) {
      leaveOut();
      return;
    }
    extend(covered);
    String partner = Metric.partnerName(metric.name(), metric.inclusive());
    boolean paired = fragment.columns().stream().anyMatch(c -> c.metric().name().equals(partner));
    Cells kept = cells.keeping(field -> !Field.STATISTICS.contains(field));
    for (Interval window : windows) {
      storage.addCells(
          new Layer(window.number(), fragment.thread(), paired ? WITH_PARTNER : WITHOUT_PARTNER),
          metricId,
          windows.size() == 1 ? kept : share(kept, metric.combine(), span, window));
    }
  }

  /** Stores no history, but marks it incomplete, since another instance or start may store it. */
  public JobMerger.Follower leavingAllOut() {
    return (fragment, arrivalMs, metricId, metric, cells) -> leaveOut();
  }

  /**
   * Takes sums that an earlier history had in a window, each with its metric's id.
   *
   * @throws InvalidFragmentException if the history does not cover that window
   */
  public ObjIntConsumer<Cells> window(long startMs, int thread, long layer) {
    HistoryExtent extent = storage.extent();
    Interval window = extent.windowAt(startMs);
    if (startMs >= extent.newestMs() || window.endMs() <= extent.firstMs()) {
      throw RejectReason.BAD_FIELD.because("a window lies outside the job's history");
    }
    return (cells, metricId) ->
        storage.addCells(new Layer(window.number(), thread, layer), metricId, cells);
  }

  private void leaveOut() {
    extend(new HistoryExtent(Long.MAX_VALUE, 0, true));
  }

  /** The sender's span, moved to end on arrival if it is unknown or cannot be true. Never empty. */
  private static Interval span(Fragment fragment, long arrivalMs) {
    long latestMs = Math.max(1, Math.min(arrivalMs, Interval.END_OF_TIME_MS));
    long endMs = fragment.endNs() / NS_PER_MS;
    long lengthMs = fragment.startNs() > 0 ? endMs - fragment.startNs() / NS_PER_MS : 0;
    if (endMs <= Math.max(0, latestMs - BELIEVED_MS) || endMs > latestMs) {
      endMs = latestMs;
    }
    return new Interval(
        Math.max(0, endMs - (lengthMs < 1 || lengthMs > BELIEVED_MS ? 1 : lengthMs)), endMs);
  }

  /** Makes the history cover more, and joins the windows that have become old by that. */
  public HistoryExtent extend(HistoryExtent more) {
    HistoryExtent before = storage.extent();
    HistoryExtent after = before.plus(more);
    if (!after.equals(before)) {
      storage.saveExtent(after);
    }
    if (!after.hasWindowsOf(before)) {
      for (Interval window : before.windows(new Interval(0, Long.MAX_VALUE))) {
        int wider = after.windowAt(window.startMs()).number();
        if (wider != window.number()) {
          storage.moveWindow(window.number(), wider);
        }
      }
    }
    return after;
  }

  /** Each share is a difference of running totals, so the shares add up and laps stay whole. */
  private static Cells share(Cells cells, Combine combine, Interval span, Interval window) {
    double from = fractionBefore(window.startMs(), span);
    double to = fractionBefore(window.endMs(), span);
    Map<Field, double[]> shares = new EnumMap<>(cells.fields());
    shares.replaceAll(
        (field, numbers) -> {
          if (field.combine(combine) != Combine.SUM) {
            return numbers;
          }
          double[] share = new double[numbers.length];
          for (int i = 0; i < share.length; i++) {
            double number = numbers[i];
            share[i] =
                field == Field.LAPS && number == Math.rint(number)
                    ? Math.rint(number * to) - Math.rint(number * from)
                    : number * to - number * from;
          }
          return share;
        });
    return new Cells(cells.nodes(), shares);
  }

  private static double fractionBefore(long ms, Interval span) {
    return Math.max(0, Math.min(1, (ms - span.startMs()) / (double) span.lengthMs()));
  }
}
