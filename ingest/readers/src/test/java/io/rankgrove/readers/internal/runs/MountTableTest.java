package io.rankgrove.readers.internal.runs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class MountTableTest {
  private static final String DISK = "25 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw";

  @Test
  void shouldNameASharedFileAlikeOnEveryHostAndUnderEveryMountPath() {
    String name =
        name("one", "/scratch/ann/my run/a.json", "40 25 0:51 / /scratch rw - nfs4 nas:/export rw");

    assertThat(
            name(
                "two",
                "/mnt/s/my run/a.json",
                "41 25 0:77 / /mnt/s rw - nfs 10.0.0.2:/export/ann rw"))
        .isEqualTo(name);
    assertThat(
            name(
                "two",
                "/my data/a.json",
                "42 25 0:9 /ann/my\\040run /my\\040data rw - nfs4 nas:/export rw"))
        .isEqualTo(name);
    assertThat(
            name(
                "one",
                "/scratch/ann/my run/a.json",
                "40 25 0:51 / /scratch rw - nfs4 nas:/other rw"))
        .isNotEqualTo(name);
  }

  @Test
  void shouldKeepTheOwnDisksOfHostsApartAndSeeThroughABindMount() {
    String bound = "43 25 8:1 /tmp /data rw - ext4 /dev/sda1 rw";

    assertThat(name("one", "/tmp/a.json", bound))
        .isEqualTo(name("one", "/data/a.json", bound))
        .isNotEqualTo(name("two", "/tmp/a.json", bound));
  }

  private static String name(String boot, String path, String mount) {
    return new MountTable(List.of(DISK, mount), boot).nameOf(Path.of(path)).orElseThrow();
  }
}
