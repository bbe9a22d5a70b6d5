! For two ranks. Makes the same calls through each of MPI's three Fortran bindings.
subroutine through_header()
  implicit none
  include "mpif.h"
  integer :: request, values(3), error

  values = 1
  call MPI_Allreduce(MPI_IN_PLACE, values, 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (any(values /= 2)) error stop
  call MPI_Irecv(values, 3, MPI_INTEGER, 0, 0, MPI_COMM_SELF, request, error)
  call MPI_Send(7, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
end subroutine

subroutine through_mpi()
  use mpi
  implicit none
  integer :: request, values(3), error

  values = 1
  call MPI_Allreduce(MPI_IN_PLACE, values, 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (any(values /= 2)) error stop
  call MPI_Irecv(values, 3, MPI_INTEGER, 0, 0, MPI_COMM_SELF, request, error)
  call MPI_Send(7, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
end subroutine

subroutine through_mpi_f08()
  use mpi_f08
  implicit none
  type(MPI_Request) :: request
  integer :: values(3)

  values = 1
  call MPI_Allreduce(MPI_IN_PLACE, values, 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  if (any(values /= 2)) error stop
  call MPI_Irecv(values, 3, MPI_INTEGER, 0, 0, MPI_COMM_SELF, request)
  call MPI_Send(7, 1, MPI_INTEGER, 0, 0, MPI_COMM_SELF)
  call MPI_Wait(request, MPI_STATUS_IGNORE)
end subroutine

program bindings
  use mpi_f08
  implicit none

  call MPI_Init()
  call through_header()
  call through_mpi()
  call through_mpi_f08()
  call MPI_Finalize()
end program
