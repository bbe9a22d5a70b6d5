package io.rankgrove.views.frame;

import static io.rankgrove.testing.Fragments.merge;
import static io.rankgrove.testing.SampledFragments.delta;
import static io.rankgrove.views.frame.Shows.json;
import static io.rankgrove.views.frame.Shows.show;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.internal.read.JobData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryFoldingTest {
  private static final String SORT = "program > ~main > ~qsort";
  private static final JobData JOB =
      merge(
              delta(
                  0,
                  0,
                  SORT + "=1",
                  SORT + " > ~libc.so.6+0x10=2",
                  SORT + " > ~libc.so.6+0x10 > ~compare=4",
                  SORT + " > ~libc.so.6+0x20 > ~compare=8",
                  "program > ~main > ~sleep > ~nanosleep > ~(blocked)=16"))
          .data();

  @Test
  void aCallIntoALibraryIsOneNodeWithAllOfItsTime() {
    assertThat(show(JOB, "fold-libraries", "no-header").lines())
        .containsExactly(
            "31.000 0.000 program",
            "└─ ~31.000 0.000 main",
            "   ├─ ~15.000 3.000 qsort",
            "   │  └─ ~12.000 12.000 compare",
            "   └─ ~16.000 0.000 sleep",
            "      └─ ~16.000 16.000 (blocked)");
  }

  @Test
  void keepsRegionsNamedFunctionsAndTheWorkOfAnotherLibrary() {
    JobData job =
        merge(
                delta(
                    0,
                    0,
                    "program > read > write=1",
                    "program > ~dgemm_ > ~libblas.so.3+0x10 > ~libblas.so.3+0x20=2",
                    "program > ~GOMP_parallel > ~libgomp.so.1+0x10 > ~libsolver.so+0x10=4"))
            .data();

    assertThat(show(job, "fold-libraries", "format=folded").lines())
        .containsExactly(
            "program;GOMP_parallel;libsolver.so+0x10 4",
            "program;dgemm_;libblas.so.3+0x10 2",
            "program;read;write 1");
  }

  @Test
  void aPyTorchProgramKeepsItsOwnFunctionsItsLayersAndItsImports() {
    String call =
        "Module._wrapped_call_impl (torch/nn/modules/module.py)"
            + ";Module._call_impl (torch/nn/modules/module.py);";

    assertThat(
            folded(
                call
                    + "Net.forward (models/net.py);"
                    + call
                    + "Sequential.forward (torch/nn/modules/container.py);"
                    + call
                    + "Dropout.forward (torch/nn/modules/dropout.py);dropout (torch/nn/functional.py)",
                "Optimizer.profile_hook_step.<locals>.wrapper (torch/optim/optimizer.py)"
                    + ";Adam.step (torch/optim/adam.py);deepcopy (copy.py);adam (torch/optim/adam.py)",
                "Adam.__init__ (torch/optim/adam.py);<module> (torch/_dynamo/__init__.py)",
                "Trainer.fit (lightning/trainer.py);run (lightning/loop.py);Tensor.backward (torch/_tensor.py)",
                "load (datasets/cats.py);decode (datasets/cats.py);percentile (numpy/lib/a.py);unique (numpy/lib/b.py)",
                "dumps (json/__init__.py);JSONEncoder.encode (json/encoder.py);(blocked)"))
        .containsExactlyInAnyOrder(
            "program;Net.forward (models/net.py);Sequential.forward (torch/nn/modules/container.py)"
                + ";Dropout.forward (torch/nn/modules/dropout.py) 1",
            "program;Adam.step (torch/optim/adam.py) 1",
            "program;Adam.__init__ (torch/optim/adam.py);<module> (torch/_dynamo/__init__.py) 1",
            "program;Trainer.fit (lightning/trainer.py);Tensor.backward (torch/_tensor.py) 1",
            "program;load (datasets/cats.py);decode (datasets/cats.py);percentile (numpy/lib/a.py) 1",
            "program;dumps (json/__init__.py);(blocked) 1");
  }

  @Test
  void theLibraryOfAJavaProgramsMainIsItsOwn() {
    assertThat(
            folded(
                "org.apache.maven.Cli.main;org.apache.maven.Cli.run;com.google.inject.Guice.create"
                    + ";java.util.HashMap.forEach;com.google.inject.Binder$$Lambda.accept"
                    + ";com.google.inject.Binder.bind;org.apache.maven.Module.configure"))
        .containsExactly(
            "program;org.apache.maven.Cli.main;org.apache.maven.Cli.run"
                + ";com.google.inject.Guice.create;org.apache.maven.Module.configure 1");
  }

  @Test
  void theStacksOfOtherSamplersFoldToo(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("app.folded"),
            """
            App.main;java/util/HashMap.put;java/util/HashMap.resize 3
            train (a.py:3);unique (numpy/lib/b.py:70);_unique1d (numpy/lib/b.py:90) 4
            """);

    assertThat(show(Shows.file(file), "fold-libraries", "format=folded").lines())
        .containsExactly(
            "App.main;java/util/HashMap.put 3", "train (a.py:3);unique (numpy/lib/b.py:70) 4");
  }

  @Test
  void whatCompilersMakeOfAProgramsFunctionsIsItsOwn() {
    String own =
        "MAIN__;__solver_MOD_step;__solver_MOD_sweep;__xl_NMOD_sweep;__pyx_pf_4heat_step"
            + ";__nv_MAIN__F1L10_1;__omp_outlined__1;__device_stub__Z4axpy;__call__;sem_solve";

    assertThat(folded(own + ";__GI___libc_write;__write_nocancel;sem_wait"))
        .containsExactly("program;" + own + ";__GI___libc_write 1");
  }

  /** Each stack has a second. */
  private static List<String> folded(String... stacks) {
    String[] entries =
        Stream.of(stacks)
            .map(stack -> ("program;" + stack).replace(";", " > ~") + "=1")
            .toArray(String[]::new);
    return show(merge(delta(0, 0, entries)).data(), "fold-libraries", "format=folded")
        .lines()
        .toList();
  }

  @Test
  void aFoldedNodeHasTheIdOfItsPathInTheJob() {
    JsonNode whole = json(show(JOB, "format=compact"));
    JsonNode folded = json(show(JOB, "fold-libraries", "format=compact"));

    assertThat(namesWithIds(whole)).containsAll(namesWithIds(folded));
    assertThat(folded.get("folded")).hasToString("[2,4]");
    assertThat(folded.get("merged")).hasToString("[3]");
  }

  @Test
  void aFilteredNodeHasTheIdOfItsPathInTheJob() {
    JobData job = merge(delta(0, 0, "solve=1", "main > solve=5")).data();
    JsonNode whole = json(show(job, "format=compact"));
    JsonNode inner = json(show(job, "where=name = \"solve\" AND time > 2", "format=compact"));
    JsonNode both = json(show(job, "where=name = \"solve\"", "format=compact"));

    assertThat(whole.get("parents")).hasToString("[-1,0,-1]");
    assertThat(namesWithIds(inner)).containsExactly(namesWithIds(whole).get(1));
    assertThat(inner.has("merged")).isFalse();
    assertThat(both.get("merged")).hasToString("[0]");
    assertThat(namesWithIds(json(show(JOB, "format=compact"))))
        .containsAll(
            namesWithIds(json(show(JOB, "fold-libraries", "where=time > 1", "format=compact"))));
  }

  private static List<String> namesWithIds(JsonNode compact) {
    List<String> nodes = new ArrayList<>();
    for (int node = 0; node < compact.get("ids").size(); node++) {
      JsonNode name = compact.get("labels").get(compact.get("names").get(node).asInt());
      nodes.add(name + " " + compact.get("ids").get(node));
    }
    return nodes;
  }
}
