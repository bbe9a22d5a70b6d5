package io.rankgrove.readers.internal.jfr;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.DecompressedFile;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ProcessFormat;
import java.io.IOException;
import java.util.OptionalInt;

/** Events with stack traces, which the JDK's parser reads. */
public final class JfrFormat implements ProcessFormat {
  @Override
  public String name() {
    return "jfr";
  }

  @Override
  public boolean recognises(Input input) {
    return input.head().hasMagic(0, Chunks.MAGIC);
  }

  @Override
  public void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
      throw new BadInputException("this Java runtime lacks the module jdk.jfr; run on a full JDK");
    }
    try (DecompressedFile file = input.unpacked()) {
      Chunks.check(file.path());
      out.moment(Chunks.moment(file.path()));
      new EventFolder(file.path(), input.limits()).send(rank, out);
    }
  }
}
