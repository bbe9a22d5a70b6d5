package io.rankgrove.deploy;

import io.rankgrove.cli.Main;
import io.rankgrove.client.internal.local.LocalMachine;

/**
 * Rankgrove with another default port, so that no test finds a server of whoever runs the tests.
 */
final class OtherDefaultPort {
  private OtherDefaultPort() {}

  public static void main(String[] arguments) {
    LocalMachine real = LocalMachine.current();
    LocalMachine.replaceWith(
        new LocalMachine(
            real.sockets(),
            real.generatedToken(),
            Integer.parseInt(System.getenv("DEFAULT_PORT"))));
    Main.main(arguments);
  }
}
