package io.rankgrove.cli.internal.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.views.text.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Passes UTF-8 on to a terminal without the control characters that CSV and JSON keep in labels.
 * Closing it leaves the terminal open.
 */
final class PrintableLines extends OutputStream {
  private final Terminal terminal;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  PrintableLines(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void write(int value) throws IOException {
    if (value == '\n') {
      terminal.println(takeLine());
    } else {
      line.write(value);
    }
  }

  @Override
  public void close() throws IOException {
    terminal.out().write(takeLine());
    terminal.flush();
  }

  private String takeLine() {
    String text = Text.printable(line.toString(UTF_8));
    line.reset();
    return text;
  }
}
