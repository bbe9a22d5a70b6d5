package io.rankgrove.readers.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StableNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          <built-in method item of Tensor object at 0x7f11aa00>|<built-in method item of Tensor object>
          ProfilerStep#12, op_id = 5|ProfilerStep*
          aten::mm, seq = 7, op_id = 312, sizes = [[2, 3]]|aten::mm, sizes = [[2, 3]]
          aten::mm, seq=7|aten::mm
          MmBackward, stashed seq=7|MmBackward
          aten::add, op_id = 3, input_op_ids = [(1,0), (2,0)]|aten::add
          App$$Lambda$14/0x00007f3c8c001000.run_[j]|App$$Lambda.run_[j]
          App$$Lambda.0x00007f3c8c001000.run|App$$Lambda.run
          App$$Lambda$1/791452441.accept|App$$Lambda.accept
          java/lang/invoke/LambdaForm$MH.0x00007f3c8c004400.invoke|java/lang/invoke/LambdaForm$MH.invoke
          process 4711:"python train.py --local-rank=1"|process
          thread (0x7F3C0A1B2740): MainThread|thread: MainThread
          thread (4712)|thread
          0x7f3c0a1b2740 (libc.so.6)|[unknown] (libc.so.6)
          [pool-1-thread-2 tid=4712]|[pool-1-thread-2]
          [tid=4712]|[thread]
          """)
  void shouldDropWhatDiffersBetweenProcesses(String written, String stable) {
    assertThat(StableNames.of(written)).isEqualTo(stable);
    assertThat(StableNames.of(stable)).isEqualTo(stable);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Optimizer.step#SGD.step",
        "layer#3",
        "attention, seq=512",
        "process (worker.py:12)",
        "thread (pool.py)",
        "libm.so+0x234",
        "0x401120",
        "solve {level=2}"
      })
  void shouldKeepOtherNames(String name) {
    assertThat(StableNames.of(name)).isEqualTo(name);
  }
}
