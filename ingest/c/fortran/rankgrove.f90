! The calls of rankgrove.h for Fortran. Trailing blanks of a text are dropped.
module rankgrove
  use, intrinsic :: iso_c_binding, only: c_bool, c_char, c_int, c_null_char, c_ptr, c_size_t
  use, intrinsic :: iso_c_binding, only: rankgrove_place => c_ptr
  implicit none
  private
  public :: rankgrove_push, rankgrove_pop, rankgrove_place, rankgrove_here, rankgrove_attach
  public :: rankgrove_set_job, rankgrove_set_rank, rankgrove_set_parameter, rankgrove_set_metadata
  public :: rankgrove_add_ranges, rankgrove_flush, rankgrove_finish

  abstract interface
    subroutine of_text(text) bind(c)
      import :: c_char
      character(kind=c_char), intent(in) :: text(*)
    end subroutine

    subroutine of_two_texts(name, text) bind(c)
      import :: c_char
      character(kind=c_char), intent(in) :: name(*), text(*)
    end subroutine
  end interface

  procedure(of_text), bind(c, name="rankgrove_set_job") :: c_set_job
  procedure(of_text), bind(c, name="rankgrove_add_ranges") :: c_add_ranges
  procedure(of_two_texts), bind(c, name="rankgrove_set_parameter") :: c_set_parameter
  procedure(of_two_texts), bind(c, name="rankgrove_set_metadata") :: c_set_metadata

  interface
    subroutine c_push(label, bytes) bind(c, name="rankgrove_push_n")
      import :: c_char, c_size_t
      character(kind=c_char), intent(in) :: label(*)
      integer(c_size_t), value :: bytes
    end subroutine

    subroutine rankgrove_pop() bind(c)
    end subroutine

    type(c_ptr) function rankgrove_here() bind(c)
      import :: c_ptr
    end function

    subroutine rankgrove_attach(place) bind(c)
      import :: c_ptr
      type(c_ptr), value :: place
    end subroutine

    subroutine rankgrove_set_rank(rank, rank_count) bind(c)
      import :: c_int
      integer(c_int), value :: rank, rank_count
    end subroutine

    logical(c_bool) function rankgrove_flush() bind(c)
      import :: c_bool
    end function

    subroutine rankgrove_finish() bind(c)
    end subroutine
  end interface

contains

  subroutine rankgrove_push(label)
    character(*), intent(in) :: label
    call c_push(label, len_trim(label, c_size_t))
  end subroutine

  subroutine rankgrove_set_job(job)
    character(*), intent(in) :: job
    call c_set_job(trim(job)//c_null_char)
  end subroutine

  subroutine rankgrove_set_parameter(name, text)
    character(*), intent(in) :: name, text
    call c_set_parameter(trim(name)//c_null_char, trim(text)//c_null_char)
  end subroutine

  subroutine rankgrove_set_metadata(name, text)
    character(*), intent(in) :: name, text
    call c_set_metadata(trim(name)//c_null_char, trim(text)//c_null_char)
  end subroutine

  subroutine rankgrove_add_ranges(patterns)
    character(*), intent(in) :: patterns
    call c_add_ranges(trim(patterns)//c_null_char)
  end subroutine
end module
