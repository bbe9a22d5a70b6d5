package io.rankgrove.merge.internal;

import io.rankgrove.model.BadInputException;

/** No partition holds anything of a job that was asked for. */
public final class NoSuchJobException extends BadInputException {
  public NoSuchJobException(String job) {
    super("no job is named '" + job + "'; 'rankgrove jobs' lists them");
  }
}
