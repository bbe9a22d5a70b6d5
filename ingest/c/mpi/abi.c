#include "abi.h"

#include <dlfcn.h>

rg_mpi_abi rg_abi;

static const rg_mpi_abi MPICH = {.is_known = true,
                                 .handle_size = sizeof(int),
                                 .status_size = 20,
                                 .comm_world = 0x44000000,
                                 .comm_self = 0x44000001,
                                 .comm_null = 0x04000000,
                                 .byte = 0x4c00010d,
                                 .no_op = 0x5800000e,
                                 .in_place = (rg_word)-1,
                                 .status_ignore = 1,
                                 .proc_null = -1,
                                 .any_source = -2,
                                 .any_tag = -1,
                                 .root = -3,
                                 .cart = 2,
                                 .graph = 1,
                                 .dist_graph = 3};

static const rg_mpi_abi STANDARD = {.is_known = true,
                                    .handle_size = sizeof(void *),
                                    .status_size = 32,
                                    .comm_world = 0x101,
                                    .comm_self = 0x102,
                                    .comm_null = 0x100,
                                    .byte = 0x247,
                                    .no_op = 0x3d,
                                    .in_place = 1,
                                    .proc_null = -3,
                                    .any_source = -1,
                                    .any_tag = -2,
                                    .root = -4,
                                    .cart = 211,
                                    .graph = 212,
                                    .dist_graph = 213};

/* An executable may hold a copy of the library's variable, which is then the one in use. */
static rg_word address_of(void *library, const char *variable) {
  void *global = dlsym(RTLD_DEFAULT, variable);
  return (rg_word)(global ? global : dlsym(library, variable));
}

static rg_mpi_abi open_mpi(void *library) {
  return (rg_mpi_abi){.is_known = true,
                      .handle_size = sizeof(void *),
                      .status_size = 24,
                      .comm_world = address_of(library, "ompi_mpi_comm_world"),
                      .comm_self = address_of(library, "ompi_mpi_comm_self"),
                      .comm_null = address_of(library, "ompi_mpi_comm_null"),
                      .byte = address_of(library, "ompi_mpi_byte"),
                      .no_op = address_of(library, "ompi_mpi_op_no_op"),
                      .in_place = 1,
                      .proc_null = -2,
                      .any_source = -1,
                      .any_tag = -1,
                      .root = -4,
                      .cart = 1,
                      .graph = 2,
                      .dist_graph = 3};
}

/* A library of MPI 5 that has another interface answers -1. */
static bool has_standard_abi(void *library) {
  int (*get_version)(int *, int *) = (int (*)(int *, int *))dlsym(library, "PMPI_Abi_get_version");
  int major, minor;
  return get_version && get_version(&major, &minor) == RG_MPI_SUCCESS && major == 1;
}

rg_mpi_abi rg_abi_of(void *library) {
  /* Each header names a symbol of its own: MPICH's MPI_COMM_DUP_FN is MPIR_Dup_fn. */
  rg_mpi_abi abi = dlsym(library, "MPIR_Dup_fn")           ? MPICH
                   : has_standard_abi(library)             ? STANDARD
                   : dlsym(library, "ompi_mpi_comm_world") ? open_mpi(library)
                                                           : (rg_mpi_abi){0};
#define FIND(Name) abi.is_known &= (abi.Name = (rg_query *)dlsym(library, "PMPI_" #Name)) != NULL;
  RG_QUERIES(FIND)
  abi.Group_from_session_pset = (rg_query *)dlsym(library, "PMPI_Group_from_session_pset");
  dlerror();
  return abi;
}
