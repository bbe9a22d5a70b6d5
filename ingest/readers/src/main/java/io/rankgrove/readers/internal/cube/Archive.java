package io.rankgrove.readers.internal.cube;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Limits;
import io.rankgrove.readers.internal.LimitedStream;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.Slice;
import io.rankgrove.readers.internal.Xml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarFile;

/** The tar archive that a Cube file is. Checksums go unchecked: Score-P 9 writes wrong ones. */
final class Archive {
  private static final String ANCHOR = "anchor.xml";

  private static final int BLOCK_BYTES = 512;

  private final FileChannel file;
  private final TarFile tar;
  private final Map<String, TarArchiveEntry> members = new HashMap<>();

  /** The caller closes the file. */
  Archive(FileChannel file) throws IOException {
    this.file = file;
    try {
      tar = new TarFile(file);
    } catch (IOException | IllegalArgumentException e) {
      long header = Math.max(0, file.position() - 1) / BLOCK_BYTES * BLOCK_BYTES;
      throw Slice.of(file, "").problem(header, "the tar archive is cut short or corrupt");
    }
    for (TarArchiveEntry entry : tar.getEntries()) {
      members.put(entry.getName().replaceFirst("^\\./", ""), entry);
    }
  }

  Optional<Slice> member(String name) {
    return Optional.ofNullable(members.get(name))
        .map(entry -> new Slice(file, name, entry.getDataOffset(), entry.getSize()));
  }

  /** The anchor may be gzipped, under the same name. */
  Anchor anchor(Limits limits) throws IOException {
    Optional<Slice> member = member(ANCHOR);
    if (member.isEmpty()) {
      throw Slice.of(file, "")
          .problem(
              file.size(),
              "the archive ends without an anchor.xml; it was cut short or is no Cube file");
    }
    boolean gzipped = member.get().has(0, "\u001f\u008b");
    return ReadErrors.naming(
        ANCHOR,
        () -> {
          try (InputStream stored = tar.getInputStream(requireNonNull(members.get(ANCHOR)));
              InputStream text = gzipped ? new GZIPInputStream(stored) : stored) {
            return Xml.read(
                new LimitedStream(text, limits), limits, xml -> AnchorReader.read(xml, limits));
          }
        });
  }
}
