program regions
  use rankgrove
  implicit none
  character(20) :: padded = "step"
  type(rankgrove_place) :: place
  integer :: i

  call rankgrove_set_job("from Fortran  ")
  call rankgrove_set_rank(1, 2)
  call rankgrove_set_parameter("n", "3")
  call rankgrove_set_metadata("language", "Fortran")
  call rankgrove_add_ranges(padded)
  call rankgrove_push("main")
  place = rankgrove_here()
  call rankgrove_pop()
  call rankgrove_attach(place)
  do i = 1, 3
    call rankgrove_push(padded)
    call rankgrove_pop()
  end do
  if (.not. rankgrove_flush()) error stop
  call rankgrove_finish()
end program
