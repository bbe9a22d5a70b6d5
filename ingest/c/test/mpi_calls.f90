! Knows nothing of Rankgrove, and calls MPI through both of its modules.
subroutine through_module_mpi()
  use mpi
  implicit none
  integer :: total, file, error
  logical :: written

  total = 1
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_File_open(MPI_COMM_WORLD, "out.bin", MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, &
                     file, error)
  call MPI_File_close(file, error)
  inquire (file="out.bin", exist=written)
  if (total /= 2 .or. .not. written) error stop
end subroutine

program mpi_calls
  use mpi_f08
  implicit none
  integer :: rank, other

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Sendrecv(rank, 1, MPI_INTEGER, 1 - rank, 0, other, 1, MPI_INTEGER, 1 - rank, 0, &
                    MPI_COMM_WORLD, MPI_STATUS_IGNORE)
  if (other /= 1 - rank) error stop
  if (command_argument_count() > 0 .and. rank == 1) call MPI_Abort(MPI_COMM_WORLD, 43)
  call through_module_mpi()
  call MPI_Finalize()
end program
