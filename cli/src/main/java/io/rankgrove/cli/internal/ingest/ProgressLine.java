package io.rankgrove.cli.internal.ingest;

import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.readers.ReadProgress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A bar on standard error for one step of an ingest at a time, shown only on a terminal and erased
 * when the step ends. Thread-safe.
 */
public final class ProgressLine implements ReadProgress, AutoCloseable {
  private static final int WIDTH = 79;
  private static final int REDRAW_MS = 200;
  private static final long MEGABYTE = 1_000_000;

  private final Terminal terminal;
  private final Map<Path, Long> sizes = new HashMap<>();
  private final Map<Path, Long> positions = new HashMap<>();
  private long totalBytes;
  private @Nullable ProgressBar bar;
  private @Nullable Line line;

  /** The library draws from a thread of its own, and may once more after its bar is closed. */
  private final class Line {
    private boolean erased;

    synchronized void draw(String text) {
      if (!erased) {
        terminal.overwrite(text);
      }
    }

    synchronized void erase() {
      erased = true;
      terminal.overwrite("");
    }
  }

  public ProgressLine(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Starts a pass over the files that are found, now or later. */
  public synchronized void startPass(String step) {
    start(step, totalBytes);
  }

  public synchronized void start(String step, long bytes) {
    close();
    positions.clear();
    if (terminal.showsProgress()) {
      line = new Line();
      bar =
          new ProgressBarBuilder()
              .setTaskName(step)
              .setInitialMax(Math.max(1, bytes))
              .setUnit(" MB", MEGABYTE)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(REDRAW_MS)
              .setConsumer(new DelegatingProgressBarConsumer(line::draw, WIDTH))
              .build();
    }
  }

  /** A file counts as far as any stream of this pass has come in it. */
  @Override
  public synchronized void reached(Path file, long position, long size) {
    if (bar == null) {
      return;
    }
    if (sizes.putIfAbsent(file, size) == null) {
      totalBytes += size;
      bar.maxHint(Math.max(1, totalBytes));
    }
    long before = positions.getOrDefault(file, 0L);
    if (position > before) {
      positions.put(file, position);
      advance(position - before);
    }
  }

  public synchronized void advance(long bytes) {
    if (bar != null) {
      bar.stepBy(bytes);
    }
  }

  /** Ends the step, so that messages can be written. Another may be started. */
  @Override
  public synchronized void close() {
    if (bar != null && line != null) {
      bar.close();
      line.erase();
    }
    bar = null;
  }
}
