package io.rankgrove.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ApiKeys;

/** Asks each loopback port what every Kafka client asks first, and prints whether it answers. */
public final class KafkaProbeMain {
  private static final int REQUEST_BYTES = 10;

  private KafkaProbeMain() {}

  public static void main(String[] ports) throws IOException {
    for (String port : ports) {
      System.out.println(answers(Integer.parseInt(port)) ? "answered" : "closed");
    }
  }

  static boolean answers(int port) throws IOException {
    // Its length and key, and zeros for the version, the correlation id and an empty client id.
    ByteBuffer request =
        ByteBuffer.allocate(Integer.BYTES + REQUEST_BYTES)
            .putInt(REQUEST_BYTES)
            .putShort(ApiKeys.API_VERSIONS.id);
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(60_000);
      try {
        socket.getOutputStream().write(request.array());
        return socket.getInputStream().read() >= 0;
      } catch (SocketException reset) {
        return false;
      }
    }
  }
}
