package io.rankgrove.run;

import io.rankgrove.intake.watch.WatchListener;

/** What {@code run} tells its user. Each line is marked, as it stands among the command's own. */
record Messages(WatchListener terminal) {
  void say(String line) {
    terminal.say("rankgrove: " + line);
  }

  void warn(String line) {
    say("warning: " + line);
  }

  String describe(Throwable failure) {
    return terminal.describe(failure);
  }
}
