package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The unwinder on real programs, under sanitizers, on AArch64 and on an old C library. */
@Tag("programs")
class UnwinderLongIT {
  private static final String PRELOAD = "LD_PRELOAD=./libagainst_libgcc.so";

  private static final String MELT =
      """
      lattice fcc 0.8442
      region box block 0 12 0 12 0 12
      create_box 1 box
      create_atoms 1 box
      mass 1 1.0
      velocity all create 1.44 1
      pair_style lj/cut 2.5
      pair_coeff 1 1 1.0 1.0
      fix 1 all nve
      run 1000
      """;

  @TempDir Path directory;

  @Test
  void agreesWithLibgccOnLammpsAndHpcc() throws IOException {
    CBuild.assumeInstalled("lmp", "hpcc");
    UnwinderBuild build = UnwinderBuild.of(directory, "-O3");
    build.make("against_libgcc");
    Files.writeString(directory.resolve("melt"), MELT);
    // Without its input file, hpcc takes a small problem for the ranks that it has.
    for (String command : new String[] {"lmp -in melt", "hpcc"}) {
      String alone = "OMPI_MCA_btl=self OMPI_MCA_ess_singleton_isolated=1";
      Run run = build.run((Object[]) String.join(" ", "env", alone, PRELOAD, command).split(" "));
      assertAgreement(run, "equal");
      assertAgreement(run, "blocked_equal");
    }
  }

  @Test
  void passesUnderAddressAndUndefinedBehaviourSanitizers() throws IOException {
    UnwinderBuild build =
        UnwinderBuild.of(
            directory, "-g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all");
    build.passesItsTests();
    build.run("./damage", 10);
  }

  @Test
  void passesOnAarch64WithPointerAuthentication() throws IOException {
    CBuild.assumeInstalled("aarch64-linux-gnu-gcc", "qemu-aarch64");
    String qemu = "qemu-aarch64 -cpu max,pauth-impdef=on -L /usr/aarch64-linux-gnu";
    UnwinderBuild build =
        UnwinderBuild.of(
            directory,
            "-O3 -mbranch-protection=standard -march=armv8.2-a+sve",
            "-DCMAKE_SYSTEM_NAME=Linux",
            "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc",
            "-DCMAKE_CROSSCOMPILING_EMULATOR=" + qemu.replace(' ', ';'));
    build.passesItsTests();
    build.make("against_libgcc", "workload");
    assertAgreement(
        build.run((Object[]) String.join(" ", qemu, "-E", PRELOAD, "workload").split(" ")),
        "equal");
  }

  /** Such as that of conda-forge's sysroot_linux-64=2.28, which is RHEL 8's. */
  @Test
  void passesOnAnOldGlibcWithoutAStaticDemangler() throws IOException {
    String root = System.getenv("RANKGROVE_TEST_SYSROOT");
    assumeTrue(root != null, "RANKGROVE_TEST_SYSROOT does not name the root of an old glibc");
    String linking =
        "-L@/lib64 -L@/usr/lib64 -Wl,--dynamic-linker=@/lib64/ld-linux-x86-64.so.2"
            + ",-rpath,@/lib64,--disable-new-dtags";
    UnwinderBuild build =
        UnwinderBuild.of(
            directory,
            "-O3 --sysroot=@ -B@/usr/lib64".replace("@", root),
            "-DCMAKE_EXE_LINKER_FLAGS=" + linking.replace("@", root),
            "-DRANKGROVE_STATIC_DEMANGLER=OFF");
    build.passesItsTests();
    assertThat(build.run("env", "LD_TRACE_LOADED_OBJECTS=1", "./loading").out())
        .contains(root + "/lib64/libc.so.6");
  }

  private static void assertAgreement(Run run, String counter) {
    long samples = count(run, "samples");
    assertThat(samples).as(run.err()).isGreaterThan(50);
    assertThat(count(run, "complete")).as(run.err()).isGreaterThan(samples * 97 / 100);
    assertThat(count(run, "compared")).as(run.err()).isGreaterThan(samples / 10);
    assertThat(count(run, counter)).as(run.err()).isGreaterThan(count(run, "compared") * 97 / 100);
  }

  private static long count(Run run, String counter) {
    Matcher found = Pattern.compile("\\b" + counter + "=(\\d+)").matcher(run.err());
    assertThat(found.find()).as(run.err()).isTrue();
    return Long.parseLong(found.group(1));
  }
}
