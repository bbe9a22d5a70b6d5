! Rank 1 sweeps three times as long as the others. Each prints its rank and its seconds in sweep.
module solver
  implicit none
contains
  subroutine sweep(field, rounds)
    real(8), intent(inout) :: field(:)
    integer, intent(in) :: rounds
    integer :: round, i
    do round = 1, rounds
      do i = 2, size(field) - 1
        field(i) = (field(i - 1) + field(i + 1)) / 2 + 1
      end do
    end do
  end subroutine
end module

program heat
  use mpi
  use solver
  implicit none
  real(8) :: field(10000), total, start, swept
  integer :: rank, step, error

  call mpi_init(error)
  call mpi_comm_rank(mpi_comm_world, rank, error)
  field = 0
  swept = 0
  do step = 1, 10
    start = mpi_wtime()
    call sweep(field, merge(6000, 2000, rank == 1))
    swept = swept + mpi_wtime() - start
    call mpi_allreduce(field(2), total, 1, mpi_double_precision, mpi_sum, mpi_comm_world, error)
  end do
  print '(i0, 1x, f0.4)', rank, swept
  call mpi_finalize(error)
end program
