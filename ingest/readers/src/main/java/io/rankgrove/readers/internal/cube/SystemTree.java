package io.rankgrove.readers.internal.cube;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.Xml;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLStreamException;

/** Finds the processes and threads among the machines, racks and nodes of {@code <system>}. */
final class SystemTree {
  private final List<Anchor.Place> locations = new ArrayList<>();

  /** Cube 4.0 and 4.1 say machine, node, process and thread. */
  void read(Xml xml) throws XMLStreamException {
    for (int open = 1; open > 0; ) {
      if (!xml.nextChild()) {
        open--;
        continue;
      }
      switch (xml.name()) {
        case "systemtreenode", "machine", "node" -> open++;
        case "locationgroup", "process" -> readGroup(xml);
        default -> xml.skip();
      }
    }
  }

  List<Anchor.Place> locations() {
    if (locations.isEmpty()) {
      throw new BadInputException("<system> has no location");
    }
    if (locations.stream().map(Anchor.Place::id).filter(this::isId).distinct().count()
        < locations.size()) {
      throw new BadInputException(
          "the ids of the locations must count from 0 to " + (locations.size() - 1));
    }
    return locations;
  }

  private boolean isId(int id) {
    return id < locations.size();
  }

  private void readGroup(Xml xml) throws XMLStreamException {
    int rank = -1;
    while (xml.nextChild()) {
      switch (xml.name()) {
        case "rank" -> rank = xml.textAsNumber();
        case "location", "thread" -> readLocation(xml, rank);
        default -> xml.skip();
      }
    }
  }

  private void readLocation(Xml xml, int rank) throws XMLStreamException {
    int id = xml.number("Id");
    int thread = -1;
    while (xml.nextChild()) {
      if (xml.name().equals("rank")) {
        thread = xml.textAsNumber();
      } else {
        xml.skip();
      }
    }
    if (rank < 0 || thread < 0) {
      throw new BadInputException("location " + id + " or its group has no <rank>");
    }
    locations.add(new Anchor.Place(id, rank, thread));
  }
}
