package io.rankgrove.testing;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Message;
import io.rankgrove.model.Wording;
import java.util.List;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert;

/** Spells messages as the command line does, for tests of what they name. */
public final class Flags implements Wording {
  private Flags() {}

  public static List<String> texts(List<Message> messages) {
    return new Flags().spell(messages);
  }

  public static String text(Message message) {
    return message.in(new Flags());
  }

  /** The same failure with such a message, if it is a refusal of input. */
  public static Throwable worded(Throwable failure) {
    return failure instanceof BadInputException refusal
        ? new BadInputException(text(refusal.message()), refusal)
        : failure;
  }

  /** AssertJ's method of this name, on what {@link #worded} makes of the failure. */
  public static AbstractThrowableAssert<?, ? extends Throwable> assertThatThrownBy(
      ThrowableAssert.ThrowingCallable action) {
    return Assertions.assertThat(worded(Assertions.catchThrowable(action))).isNotNull();
  }

  @Override
  public String option(String name, String value) {
    return ("--" + name + " " + (value.equals("*") ? "'*'" : value)).strip();
  }

  @Override
  public String limit(Limit limit) {
    return "--limit " + limit.option() + "=N";
  }
}
