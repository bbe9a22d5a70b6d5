package io.rankgrove.model.internal.tree;

import static io.rankgrove.testing.SampledFragments.delta;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActivityTest {
  @ParameterizedTest
  @CsvSource({
    "MPI_Wait(), WAITING",
    "mpi_recv_, WAITING",
    "MPI_File_write_all, WAITING",
    "ncclAllReduce, WAITING",
    "ncclDevKernel_AllReduce_Sum_f32_RING_LL, WAITING",
    "gloo:broadcast, WAITING",
    "c10d::allreduce_, WAITING",
    "Barrier > spin, WAITING",
    "dist.all_reduce, WAITING",
    "AllToAll, WAITING",
    "reduce_scatter, WAITING",
    "step > wait, WAITING",
    "data > MPI_Bcast, WAITING",
    "backward, MIXED",
    "loss.backward, MIXED",
    "_engine_run_backward (torch/autograd/graph.py), MIXED",
    "backward > aten::mm, WORK",
    "backward_substitution, WORK",
    "data > queue > wait, WORK",
    "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__ > wait, WORK",
    "MPI_File_read_at, WORK",
    "!$omp implicit barrier @a.c:3, WORK",
    "all_reduce_inputs, WORK",
    "mpi_stencil, WORK",
    "MPI_Phase1, WORK",
    "MPI_Send_halo, WORK",
    "MPI_Phase1 > MPI_Sendrecv_replace, WAITING",
    "~mpi_send_halo_, WORK",
    "~mpi_init_grid_, WORK",
    "~mpi_wait_for_neighbours_, WORK",
    "~main > ~PMPI_Wtime > ~clock_gettime, WORK",
    "MPI_Pack, WORK",
    "~mpi_test+0x1a2b0, WORK",
    "~mpi_reduce (utils.py), WORK",
    "mpi_start, WORK",
    "MPI_ALLTOALLW, WAITING",
    "MPI_Neighbor_alltoallv_init_c, WAITING",
    "MPI_Send() [ <message size> = <8> ], WAITING",
    "~mpi_isend_f08ts_, WAITING",
    "~mpi_win_fence__, WAITING",
    "~_engine_run_backward (torch/autograd/graph.py) > ~(GPU backward) > ~(blocked), MIXED",
    "~mpi_solve_ > ~relax_, WORK",
    "~mpi_solve_ > ~mpi_allreduce_f08_, WAITING",
    "~pmpi_waitall_, WAITING",
    "waiter, WORK",
    "~main > MPI_Recv, WAITING",
    "~main > ~MPI_Iprobe, WAITING",
    "~main > ~PMPI_Win_sync > ~opal_progress, WAITING",
    "backward > ~_engine_run_backward (torch/autograd/graph.py) > ~(blocked), WAITING",
    "~broadcast (torch/distributed/distributed_c10d.py) > ~(blocked), WAITING",
    "~_distributed_broadcast_coalesced (torch/nn/parallel/distributed.py) > ~(blocked), WAITING",
    "~c10d::Reducer::finalize_backward > ~pthread_cond_wait > ~(blocked), WAITING",
    "~gloo::allreduce > ~libc.so.6+0x85f16 > ~(blocked), WAITING",
    "~ncclAllReduce > ~(blocked), WAITING",
    "backward > ~_engine_run_backward (torch/autograd/graph.py), WORK",
    "~_engine_run_backward (torch/autograd/graph.py) > ~backward (train.py) > ~(blocked), WORK",
    "~forward (torch/nn/parallel/distributed.py) > ~forward (train.py) > ~(blocked), WORK",
    "~wrapper (torch/distributed/elastic/errors.py) > ~main (train.py) > ~(blocked), WORK",
    "~_try_get_data (torch/utils/data/dataloader.py) > ~wait (threading.py) > ~(blocked), WORK",
    "~main > ~usleep > ~(blocked), WORK",
    "~main > ~GOMP_barrier > ~libgomp.so.1+0x1f0c0, WORK",
    "~main > ~pthread_barrier_wait > ~(blocked), WORK"
  })
  void knowsWhereARankWaitsForAnother(String path, Load load) {
    CallTree tree = CallTree.merged();
    tree.intern(delta(0, 0, "program > " + path + "=3").build().shape());

    assertThat(new Activities(tree).of(tree.size() - 1).load()).isEqualTo(load);
  }

  @Test
  void aNameThatWasPlainWorkIsStillJudgedByItsCaller() {
    Node spin = Node.under(null, "do_spin", Map.of(), Map.of());

    assertThat(Activity.of(spin, Activity.WORK)).isEqualTo(Activity.WORK);
    assertThat(Activity.of(spin, Activity.THREAD_WAIT)).isEqualTo(Activity.THREAD_WAIT);
    assertThat(Activity.of(spin, Activity.INPUT)).isEqualTo(Activity.INPUT);
  }

  @ParameterizedTest
  @CsvSource({
    "time, sec, true, true",
    "wall_clock, msec, true, true",
    "cpu_clock, sec, true, false",
    "samples, '', true, false",
    "time, '', true, false",
    "PAPI_TOT_INS, '', false, false",
    "visits, count, false, false",
    "ObjectAllocationSample, bytes, false, false"
  })
  void knowsWhichMetricsAreTimes(String name, String unit, boolean time, boolean wall) {
    Metric metric = Metric.exclusive(name, unit);

    assertThat(TimeMetrics.isTime(metric)).isEqualTo(time);
    assertThat(TimeMetrics.isWallTime(metric)).isEqualTo(wall);
  }
}
