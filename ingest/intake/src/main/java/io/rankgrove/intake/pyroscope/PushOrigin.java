package io.rankgrove.intake.pyroscope;

/**
 * What the transport knows of a push's sender.
 *
 * @param address its host's
 * @param connection the same for the requests of one connection; empty behind a proxy, which shares
 *     its connections between senders
 * @param program its {@code User-Agent}
 */
public record PushOrigin(String address, String connection, String program) {}
