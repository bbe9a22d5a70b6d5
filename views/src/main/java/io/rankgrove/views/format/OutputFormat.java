package io.rankgrove.views.format;

import io.rankgrove.views.format.timemory.TimemoryFlatWriter;
import io.rankgrove.views.format.timemory.TimemoryTreeWriter;
import io.rankgrove.views.parquet.ParquetFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** The formats in which a frame is written. A new one needs a case in each switch. */
public enum OutputFormat {
  TREE("text/plain; charset=utf-8", Needs.ONE_LOCATION),
  JSON("application/json", Needs.STATISTICS),
  COMPACT("application/json", Needs.ONE_LOCATION),
  CSV("text/csv; charset=utf-8", Needs.STATISTICS),
  PARQUET(ParquetFile.CONTENT_TYPE, Needs.STATISTICS),
  FOLDED("text/plain; charset=utf-8", Needs.ONE_LOCATION),
  PPROF("application/octet-stream", Needs.VALUES),
  SPEEDSCOPE("application/json", Needs.VALUES),
  DOT("text/vnd.graphviz; charset=utf-8", Needs.ONE_LOCATION),
  HTML("text/html; charset=utf-8", Needs.ONE_LOCATION),
  LITERAL("application/json", Needs.ONE_LOCATION),
  HATCHET("application/json", Needs.VALUES),
  HDF5("application/x-hdf5", Needs.STATISTICS),
  TIMEMORY("application/json", Needs.STATISTICS),
  TIMEMORY_TREE("application/json", Needs.STATISTICS);

  /** What a format takes from a frame unless columns are chosen. */
  public enum Needs {
    /** One number per node and column, and no per-call statistics. */
    ONE_LOCATION,
    /** Every row, without per-call statistics. */
    VALUES,
    /** Every row and column. */
    STATISTICS
  }

  private final String contentType;
  private final Needs needs;

  OutputFormat(String contentType, Needs needs) {
    this.contentType = contentType;
    this.needs = needs;
  }

  public String contentType() {
    return contentType;
  }

  public Needs needs() {
    return needs;
  }

  public boolean isBinary() {
    return this == HDF5 || this == PARQUET || this == PPROF;
  }

  /** What the format cannot keep of this frame. */
  public List<String> warnings(StyledFrame view) {
    return switch (this) {
      case PPROF -> StackFormats.pprofWarnings(view);
      case SPEEDSCOPE -> StackFormats.speedscope(view).warnings();
      default -> List.of();
    };
  }

  /**
   * Writes and flushes, and leaves the stream open.
   *
   * @throws BadInputException only before the first byte
   */
  public void write(StyledFrame view, OutputStream out) throws IOException {
    switch (this) {
      case TREE -> TreeWriter.write(view, out);
      case JSON -> JsonWriter.write(view, out);
      case COMPACT -> CompactWriter.write(view, ColumnChoice.inBothForms(view), out);
      case CSV -> TableWriter.writeCsv(view, out);
      case PARQUET -> TableWriter.writeParquet(view, out);
      case PPROF -> StackFormats.writePprof(view, out);
      case SPEEDSCOPE -> StackFormats.writeSpeedscope(view, out);
      case FOLDED -> FoldedWriter.write(view, out);
      case DOT -> DotWriter.write(view, out);
      case HTML -> HtmlWriter.write(view, out);
      case LITERAL -> LiteralWriter.write(view, out);
      case HATCHET -> HatchetWriter.write(view, out);
      case HDF5 -> Hdf5Writer.write(view, out);
      case TIMEMORY -> TimemoryFlatWriter.write(ColumnChoice.narrowed(view), out);
      case TIMEMORY_TREE -> TimemoryTreeWriter.write(ColumnChoice.narrowed(view), out);
    }
  }

  /** About how many bytes {@link #write} would give, found without writing them. */
  public long estimateBytes(StyledFrame view) {
    OutputSize size =
        new OutputSize(view.frame().graph(), view.frame().rows(), view.style().depth());
    return switch (this) {
      case JSON, CSV, PARQUET -> size.withPaths(ColumnChoice.all(view));
      case PPROF -> size.stacks(StackFormats.pprofMetrics(view).size());
      case SPEEDSCOPE -> size.stacks(1);
      case FOLDED -> size.folded(view);
      case TREE, DOT -> size.indented(ColumnChoice.leading(view, true));
      case COMPACT -> size.dense(ColumnChoice.inBothForms(view));
      case HTML -> HtmlWriter.FRAME_BYTES + size.dense(HtmlWriter.columns(view));
      case HATCHET -> size.dense(ColumnChoice.plain(view));
      case HDF5 -> size.packed(ColumnChoice.all(view));
      default -> size.indented(ColumnChoice.all(view));
    };
  }
}
