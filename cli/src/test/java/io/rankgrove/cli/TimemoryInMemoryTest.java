package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.query.internal.timemory.TimemoryFlatWriter;
import io.rankgrove.query.internal.timemory.TimemoryTreeWriter;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

class TimemoryInMemoryTest extends TimemoryContract {
  @Override
  String collapse(List<Path> files, String format) throws IOException {
    GraphFrame frame =
        Profiles.open(files, ReadOptions.DEFAULT).merge().frame(Scope.ALL.collapsed(Collapse.ALL));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    if (format.equals("timemory")) {
      TimemoryFlatWriter.write(frame, out);
    } else {
      TimemoryTreeWriter.write(frame, out);
    }
    return out.toString(UTF_8);
  }
}
