package io.rankgrove.merge.internal;

import java.io.IOException;
import java.io.InputStream;

/** The transport between instances. It carries opaque bytes to {@link Merger#answer} and back. */
public interface Peers {
  /** Where other instances reach this one, as {@code HOST:PORT}. */
  String ownAddress();

  /**
   * Sends a request and returns the reply as it arrives. A peer that stops sending must make a read
   * of the stream fail within seconds.
   *
   * @param address another instance's {@link #ownAddress}
   */
  InputStream ask(String address, byte[] request) throws IOException;
}
