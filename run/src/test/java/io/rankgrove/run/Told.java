package io.rankgrove.run;

import io.rankgrove.intake.watch.WatchListener;
import java.util.ArrayList;
import java.util.List;

/** Keeps what the user is told. */
final class Told implements WatchListener {
  final List<String> lines = new ArrayList<>();
  final Messages messages = new Messages(this);

  @Override
  public void say(String message) {
    lines.add(message);
  }

  @Override
  public void warn(String message) {
    lines.add(message);
  }

  @Override
  public String describe(Throwable failure) {
    return failure.toString();
  }
}
