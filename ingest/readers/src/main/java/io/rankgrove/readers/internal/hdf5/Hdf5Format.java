package io.rankgrove.readers.internal.hdf5;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.DecompressedFile;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.SingleFileFormat;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Tells the two layouts apart. Nothing here may mention jHDF, which would load it for any file. */
public final class Hdf5Format implements SingleFileFormat {
  @Override
  public String name() {
    return "hdf5";
  }

  @Override
  public boolean recognises(Input input) {
    return input.head().hasMagic(0, "\211HDF\r\n\032\n");
  }

  /** Simulations write their own results as HDF5. */
  @Override
  public boolean isUnmistakable(Input recognised) {
    return Stream.of(Hdf5Layout.FORMAT, "hatchet_graphframe", "exc_metrics")
        .anyMatch(recognised.head().text()::contains);
  }

  @Override
  public void read(Input input, ReadOptions options, FragmentMaker out) throws IOException {
    try (DecompressedFile file = input.unpacked()) {
      Hdf5Group.read(file.path(), options.limits(), root -> parse(root, options)).accept(out);
    }
  }

  /** Sending comes afterwards, so that a failure of the receiver is not blamed on the file. */
  private static Consumer<FragmentMaker> parse(Hdf5Group root, ReadOptions options) {
    return root.attribute(Hdf5Layout.FORMAT_ATTRIBUTE).equals(Hdf5Layout.FORMAT)
        ? new StoredFrame(root, options)::send
        : new PandasFrame(PandasFrame.groupIn(root), options)::send;
  }
}
