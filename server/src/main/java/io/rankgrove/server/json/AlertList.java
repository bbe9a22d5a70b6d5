package io.rankgrove.server.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.model.internal.alerts.AlertKind;
import io.rankgrove.views.text.TextTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Alerts as the API gives them, the latest news first. The OpenAPI text has each field. */
public record AlertList(List<Entry> alerts) {

  private static final ObjectMapper JSON =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).build();

  /** One alert, as the topic and the webhook have it too. */
  public record Entry(
      String id,
      String job,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String renamedFrom,
      String kind,
      List<Integer> ranks,
      List<String> path,
      long sinceMs,
      long raisedMs,
      @Nullable Long untilMs,
      String message) {

    public static Entry of(Alert it) {
      return of(it, it.job());
    }

    /** With the name that its job has now. */
    public static Entry of(Alert it, String job) {
      return new Entry(
          it.id(),
          job,
          job.equals(it.job()) ? null : it.job(),
          it.kind().word(),
          it.ranks(),
          it.path(),
          it.sinceMs(),
          it.raisedMs(),
          it.untilMs(),
          it.message());
    }

    /** The name that its job's data was sent under. */
    public String sentAs() {
      return renamedFrom == null ? job : renamedFrom;
    }

    /** Throws an unchecked exception for anything but an alert of a known kind. */
    public static Alert decode(byte[] json) {
      try {
        Entry it = JSON.readValue(json, Entry.class);
        return new Alert(
            requireNonNull(it.id),
            requireNonNull(it.job),
            AlertKind.ofWord(it.kind),
            List.copyOf(it.ranks),
            List.copyOf(it.path),
            it.sinceMs,
            it.raisedMs,
            it.untilMs,
            requireNonNull(it.message));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    public byte[] encode() {
      try {
        return JSON.writeValueAsBytes(this);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** The message and the end of the path, for a line of a terminal. */
    public String evidence() {
      return path.isEmpty() ? message : message + " [" + TextTable.path(path) + "]";
    }
  }
}
