package io.rankgrove.views.format.timemory;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.internal.timemory.Prefix;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * timemory's flat layout. Records with equal keys are folded into one as timemory folds them, even
 * where their call paths differ. Ranks and threads that the frame keeps apart become tags.
 */
public final class TimemoryFlatWriter {
  private final JsonGenerator json;
  private final ComponentRows rows;
  private final RecordKey[] keys;
  private final EntryWriter entries;
  private final int rankDigits;
  private final int threadDigits;

  private record TaggedKey(int thread, RecordKey key) {}

  private TimemoryFlatWriter(JsonGenerator json, ComponentRows rows, RecordKey[] keys) {
    this.json = json;
    this.rows = rows;
    this.keys = keys;
    entries = new EntryWriter(json, rows.component());
    rankDigits = Integer.toString(Components.count(rows.frame(), Location::rank)).length();
    threadDigits = Integer.toString(Components.count(rows.frame(), Location::thread)).length();
  }

  /** Writes and flushes, and leaves the stream open. */
  public static void write(GraphFrame frame, OutputStream out) throws IOException {
    TimemoryDocument.write(
        frame, out, (json, rows, keys) -> new TimemoryFlatWriter(json, rows, keys).writeRanks());
  }

  private void writeRanks() throws IOException {
    json.writeArrayFieldStart("ranks");
    for (Iterator<ComponentRows.Rank> ranks = rows.ranks(); ranks.hasNext(); ) {
      ComponentRows.Rank rank = ranks.next();
      Map<TaggedKey, RecordTotals> records = fold(rank);
      json.writeStartObject();
      json.writeNumberField("rank", Math.max(0, rank.rank()));
      json.writeNumberField("graph_size", records.size());
      json.writeArrayFieldStart("graph");
      for (Map.Entry<TaggedKey, RecordTotals> record : records.entrySet()) {
        String tags = tag(rank.rank(), rankDigits) + tag(record.getKey().thread(), threadDigits);
        writeRecord(tags, record.getKey().key(), record.getValue());
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  /** An ancestor without values is an empty record on the thread of a descendant. */
  private Map<TaggedKey, RecordTotals> fold(ComponentRows.Rank rank) {
    int anyThread = rank.threadsByNode().lastEntry().getValue().firstKey();
    Map<TaggedKey, RecordTotals> records = new LinkedHashMap<>();
    rank.threadsByNode()
        .forEach(
            (node, threads) -> {
              Map<Integer, RecordTotals> own =
                  threads.isEmpty()
                      ? Map.of(anyThread, new RecordTotals(rows.component()))
                      : threads;
              own.forEach(
                  (thread, totals) ->
                      records.merge(new TaggedKey(thread, keys[node]), totals, RecordTotals::add));
            });
    return records;
  }

  private void writeRecord(String tags, RecordKey key, RecordTotals totals) throws IOException {
    json.writeStartObject();
    TimemoryDocument.writeHash(json, "hash", key.hash());
    json.writeStringField("prefix", Prefix.of(tags, key.depth(), key.label()));
    json.writeNumberField("depth", key.depth());
    entries.write(totals);
    TimemoryDocument.writeHash(json, "rolling_hash", key.rollingHash());
    json.writeEndObject();
  }

  private static String tag(int number, int digits) {
    String text = Integer.toString(number);
    return number == Location.MERGED
        ? ""
        : "|" + "0".repeat(Math.max(0, digits - text.length())) + text;
  }
}
