package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.schemas.FragmentCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonRecordsTest {
  private static final String SHORTEST =
      """
      {"shape": {"parents": [-1, 0], "labels": ["main", "lösen"]},
       "columns": [{"name": "time", "values": [4, 2.5]}],
       "job": "run1", "source": "s", "sequence": 7}
      """;

  @Test
  void fillsInDefaultsWhateverTheOrderOfFields() {
    Fragment fragment = FragmentCodec.decode(read(SHORTEST).get(0));

    assertThat(fragment.job()).isEqualTo("run1");
    assertThat(fragment.sequence()).isEqualTo(7);
    assertThat(fragment.partCount()).isEqualTo(1);
    assertThat(fragment.openNode()).isEqualTo(-1);
    assertThat(fragment.columns().get(0).metric().inclusive()).isTrue();
    assertThat(fragment.columns().get(0).fields().get(Field.VALUE)).containsExactly(4, 2.5);
  }

  @Test
  void readsArraysAndLinesAndFilesAsEditorsSaveThem() {
    byte[] one = read(SHORTEST).get(0);

    assertThat(read("[" + SHORTEST + "," + SHORTEST + "]")).containsExactly(one, one);
    assertThat(read("\ufeff" + (SHORTEST + "\n" + SHORTEST).replace("\n", "\r\n")))
        .containsExactly(one, one);
    assertThat(read("[]")).isEmpty();
  }

  @Test
  void takesWhatScriptsWrite() {
    for (String absent : List.of("null", "NaN", "\"NaN\"")) {
      String json =
          SHORTEST
              .replace("2.5]", absent + "], \"combine\": \"max\", \"laps\": null")
              .replace("7}", "7.0}")
              .replace("\"job\"", "\"parameters\": {\"n\": 20}, \"job\"");
      Fragment fragment = FragmentCodec.decode(read(json).get(0));

      assertThat(fragment.columns().get(0).fields().get(Field.VALUE)[1]).isNaN();
      assertThat(fragment.columns().get(0).metric().combine()).isEqualTo(Combine.MAX);
      assertThat(fragment.sequence()).isEqualTo(7);
      assertThat(fragment.parameters()).isEqualTo(Map.of("n", "20"));
    }
  }

  @Test
  void tellsRangesFromFragmentsAndNeverMakesADeletion() {
    String ranges =
        """
        {"job": "j", "source": "s", "sequence": 0,
         "tracks": [{"category": "mpi", "starts": [1], "ends": [2]}]}
        """;

    assertThat(read(ranges + SHORTEST))
        .extracting(record -> RecordAddress.of(record).type())
        .containsExactly(RecordType.RANGES, RecordType.FRAGMENT);
    assertThatThrownBy(() -> read("{\"job\": \"j\"}")).hasMessageContaining("needs the field");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2.5      | "fast"     | line 2, column 45: at /columns/0/values/1: expected a number
          "name"   | "nmae"     | at /columns/0/nmae: a Column has no field 'nmae'; its fields are name
          "run1"   | null       | a Fragment needs the field 'job'
          -1,      | 1.5,       | at /shape/parents/0: expected a whole number of 32 bits, not '1.5'
          -1,      | 3000000000,| expected a whole number of 32 bits
          7}       | 1.7e18}    | at /sequence: expected a signed whole number of 64 bits
          "source" | "job"      | Duplicate field 'job'
          7}       | 7          | line 4, column 1: this is not JSON: Unexpected end-of-input
          """)
  void namesThePlaceOfAFault(String sound, String faulty, String message) {
    assertThatThrownBy(() -> read(SHORTEST.replace(sound, faulty)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesDamagedTextOrMakesRecordsThatCanBeFramed() {
    Random random = new Random(3);
    int refused = 0;
    for (int round = 0; round < 3_000; round++) {
      byte[] text = ("[" + SHORTEST + "]").getBytes(UTF_8);
      text[random.nextInt(text.length)] = (byte) "{}[]\",:0-e \0".charAt(random.nextInt(12));
      try {
        JsonRecords.read(text, record -> assertThat(record).satisfies(InputRecords::checkFraming));
      } catch (BadInputException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1_000, 2_999);
  }

  private static List<byte[]> read(String json) {
    List<byte[]> records = new ArrayList<>();
    JsonRecords.read(json.getBytes(UTF_8), records::add);
    return records;
  }
}
