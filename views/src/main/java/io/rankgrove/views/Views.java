package io.rankgrove.views;

import io.rankgrove.views.api.View;
import io.rankgrove.views.diff.DiffView;
import io.rankgrove.views.frame.FrameView;
import io.rankgrove.views.history.HistoryView;
import io.rankgrove.views.history.LoadsView;
import io.rankgrove.views.ranks.RanksView;
import io.rankgrove.views.scaling.ScalingView;
import io.rankgrove.views.timeline.TimelineView;
import io.rankgrove.views.trend.TrendView;
import java.util.List;

/** Where views are registered. */
public final class Views {
  public static final View FRAME = new FrameView(new RanksView(), new LoadsView());

  /** In the order of the help. */
  public static final List<View> ALL =
      List.of(
          FRAME,
          new RanksView(),
          new DiffView(),
          new TrendView(),
          new TimelineView(),
          new HistoryView(),
          new LoadsView(),
          new ScalingView());

  private Views() {}
}
