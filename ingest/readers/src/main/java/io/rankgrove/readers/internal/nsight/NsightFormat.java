package io.rankgrove.readers.internal.nsight;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Sqlite;
import io.rankgrove.readers.internal.trace.TraceFormat;
import java.io.IOException;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/** What {@code nsys export --type sqlite} writes, for one process or several. */
public final class NsightFormat extends TraceFormat {
  @Override
  public String name() {
    return "nsight";
  }

  /** The list of tables can lie anywhere in the file. A broken one is taken, to say what broke. */
  @Override
  public boolean recognises(Input input) {
    try {
      return Sqlite.isDatabase(input) && Sqlite.read(input, Export::isExport);
    } catch (IOException | BadInputException e) {
      return true;
    }
  }

  @Override
  protected Claim readClaim(Input input) throws IOException {
    return new Claim(Set.copyOf(Sqlite.read(input, Export::ranksByProcess).values()), Map.of());
  }

  @Override
  protected void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    Sqlite.read(
        input,
        database -> {
          if (!Export.isExport(database)) {
            throw new BadInputException(
                "the database has no table StringIds, so it is no export of Nsight Systems");
          }
          new Export(database, rank, input.limits()).handOver(out);
          return database;
        });
  }
}
