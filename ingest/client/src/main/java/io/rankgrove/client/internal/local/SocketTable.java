package io.rankgrove.client.internal.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Linux's list of TCP sockets, which says whose each one is. Thread-safe.
 *
 * <pre>
 * sl  local_address rem_address   st tx:rx tr:when retrnsmt uid  timeout inode
 *  3: 0100007F:9772 0100007F:1D38 01 ...   ...     ...      1000 0       52114
 * </pre>
 *
 * An address is printed as 32-bit words in the machine's byte order. Listeners come first.
 */
public final class SocketTable {
  /** An IPv6 socket that talks to an IPv4 address is in the second, under a mapped address. */
  private static final List<String> FILES = List.of("net/tcp", "net/tcp6");

  /** The kernel hands the list out in pages, and skips rows if it changes between them. */
  private static final int READINGS = 4;

  private static final String LISTENING = " 0A ";
  private static final int WORD_DIGITS = 8;

  /** What a user namespace shows for every user that it does not map. */
  private static final long OVERFLOW_UID = 65_534;

  private static final String ALL_UIDS_MAPPED = "\\s*0\\s+0\\s+4294967295\\s*";

  private final Path proc;
  private final Lock reading = new ReentrantLock(/* fair= */ true);
  private List<String> latestLines = List.of();
  private long latestBeganNs = System.nanoTime();

  /** Takes the place where the proc file system is mounted, if the system has one. */
  public SocketTable(Path proc) {
    this.proc = proc;
  }

  public boolean exists() {
    return Files.exists(proc.resolve(FILES.get(0)));
  }

  /** The user to whom this process's sockets belong. */
  public long ownUid() {
    String uids =
        read(
            "self/status",
            lines -> lines.filter(line -> line.startsWith("Uid:")).findFirst().orElseThrow());
    // Real, effective, saved, and the one for new files and sockets.
    return Long.parseLong(uids.split("\\s+", -1)[4]);
  }

  /** The user at the client's end of a connection. Empty if no process here holds that end. */
  public Optional<Long> uidOfClient(InetSocketAddress client, InetSocketAddress server) {
    return untilFound(() -> findClient(client, server)).stream().findFirst();
  }

  /** The users whose processes would get a connection to this address. */
  public List<Long> uidsListeningOn(InetSocketAddress address) {
    return untilFound(() -> findListeners(address));
  }

  private List<Long> findClient(InetSocketAddress client, InetSocketAddress server) {
    return rows(linesSince(System.nanoTime()).stream(), client.getPort())
        .filter(row -> row.local.equals(client) && row.remote.equals(server))
        .limit(1)
        .map(Row::uid)
        .toList();
  }

  /**
   * A reading takes milliseconds, and longer with every socket, so the connections that arrive
   * during one share the next. An earlier one might show a former owner of the same port.
   */
  private List<String> linesSince(long askedNs) {
    reading.lock();
    try {
      if (latestBeganNs - askedNs <= 0) {
        long beganNs = System.nanoTime();
        latestLines =
            files().stream().flatMap(file -> read(file, Stream::toList).stream()).toList();
        latestBeganNs = beganNs;
      }
      return latestLines;
    } finally {
      reading.unlock();
    }
  }

  private List<Long> findListeners(InetSocketAddress address) {
    List<Row> onPort = new ArrayList<>();
    for (String file : files()) {
      onPort.addAll(
          read(
              file,
              lines ->
                  rows(
                          lines.takeWhile(line -> isHeading(line) || line.contains(LISTENING)),
                          address.getPort())
                      .toList()));
    }
    boolean exact = onPort.stream().anyMatch(row -> row.local.equals(address));
    return onPort.stream()
        .filter(
            row -> exact ? row.local.equals(address) : row.local.getAddress().isAnyLocalAddress())
        .map(Row::uid)
        .distinct()
        .toList();
  }

  /** A socket that was closed stays listed for a while, without an inode and often as root's. */
  private Stream<Row> rows(Stream<String> lines, int localPort) {
    String port = ":%04X ".formatted(localPort);
    return lines
        .filter(line -> line.contains(port))
        .map(Row::parse)
        .filter(row -> row.local.getPort() == localPort && row.isOpen && namesOneUser(row.uid));
  }

  /** A kernel without user namespaces has no map. */
  private boolean namesOneUser(long uid) {
    return uid != OVERFLOW_UID
        || !Files.exists(proc.resolve("self/uid_map"))
        || read("self/uid_map", lines -> lines.anyMatch(line -> line.matches(ALL_UIDS_MAPPED)));
  }

  private List<String> files() {
    return FILES.stream().filter(file -> Files.exists(proc.resolve(file))).toList();
  }

  private <T> T read(String file, Function<Stream<String>, T> reader) {
    try (Stream<String> lines = Files.lines(proc.resolve(file), ISO_8859_1)) {
      return reader.apply(lines);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Long> untilFound(Supplier<List<Long>> reading) {
    return Stream.generate(reading)
        .limit(READINGS)
        .filter(uids -> !uids.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private static boolean isHeading(String line) {
    return line.contains("local_address");
  }

  private record Row(InetSocketAddress local, InetSocketAddress remote, long uid, boolean isOpen) {
    static Row parse(String line) {
      String[] fields = line.strip().split("\\s+", -1);
      return new Row(
          address(fields[1]),
          address(fields[2]),
          Long.parseLong(fields[7]),
          !fields[9].equals("0"));
    }

    /** Java turns a mapped address into the IPv4 one. */
    private static InetSocketAddress address(String text) {
      int colon = text.indexOf(':');
      ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
      for (int at = 0; at < colon; at += WORD_DIGITS) {
        bytes.putInt(Integer.parseUnsignedInt(text, at, at + WORD_DIGITS, 16));
      }
      try {
        return new InetSocketAddress(
            InetAddress.getByAddress(bytes.array()),
            Integer.parseInt(text.substring(colon + 1), 16));
      } catch (UnknownHostException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
