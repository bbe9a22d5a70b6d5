package io.rankgrove.client;

import io.rankgrove.client.internal.local.SocketTable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The files of a Linux on which this process is user 1000. */
record FakeProc(Path root) {
  static final long OWN_UID = 1000;

  static FakeProc in(Path root) throws IOException {
    Files.createDirectories(root.resolve("net"));
    Files.createDirectories(root.resolve("self"));
    Files.writeString(root.resolve("self/status"), "Name:\tjava\nUid:\t1\t2\t3\t1000\n");
    Files.writeString(root.resolve("net/tcp"), "  sl  local_address rem_address   st\n");
    return new FakeProc(root);
  }

  SocketTable table() {
    return new SocketTable(root);
  }

  FakeProc listener(InetSocketAddress address, long uid) throws IOException {
    return socket(address, new InetSocketAddress("0.0.0.0", 0), "0A", uid, 77);
  }

  FakeProc socket(
      InetSocketAddress local, InetSocketAddress remote, String state, long uid, int inode)
      throws IOException {
    Files.writeString(
        root.resolve("net/tcp"),
        "   0: %s %s %s 00000000:00000000 00:00000000 00000000 %5d        0 %d 1%n"
            .formatted(hex(local), hex(remote), state, uid, inode),
        StandardOpenOption.APPEND);
    return this;
  }

  private static String hex(InetSocketAddress address) {
    return "%08X:%04X"
        .formatted(
            ByteBuffer.wrap(address.getAddress().getAddress())
                .order(ByteOrder.nativeOrder())
                .getInt(),
            address.getPort());
  }
}
