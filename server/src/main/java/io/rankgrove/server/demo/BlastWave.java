package io.rankgrove.server.demo;

import static io.rankgrove.server.demo.Call.Kind.COLLECTIVE;
import static io.rankgrove.server.demo.Call.Kind.FILES;
import static io.rankgrove.server.demo.Call.Kind.IN_BACKGROUND;
import static io.rankgrove.server.demo.Call.Kind.SERIAL;
import static io.rankgrove.server.demo.Call.Kind.THREADED;

import java.util.Map;

/**
 * A made-up hydrodynamics code under weak scaling. A front of particles wanders over the ranks, and
 * {@code build_owner_map} grows with the square of their number.
 *
 * @param slowRank the one whose fluxes take longer, or {@link #NO_RANK}
 * @param revised with faster fluxes, a slower smoother and a check that is new, for a diff
 */
record BlastWave(int ranks, int slowRank, boolean revised) {
  static final int NO_RANK = -1;
  static final int STEPS_PER_CHECKPOINT = 20;

  private static final String FLUX = "hllc_flux<double, 3>";
  private static final int STEPS_PER_REGRID = 10;
  private static final double STEPS_PER_FRONT = 45;

  Call program() {
    return Call.of(
        "main",
        Call.of(
                "initialize",
                Call.of("read_mesh", FILES, 900),
                Call.of("MPI_Bcast", COLLECTIVE, 20 * log2Ranks()),
                Call.of("partition_mesh", SERIAL, 400 + 6.0 * ranks),
                Call.of("allocate_fields", THREADED, 250))
            .atStartOnly(),
        Call.of("time_step", hydro(), gravity(), particles(), regrid()),
        Call.of(
                "checkpoint",
                Call.of("compress_fields", THREADED, 500),
                Call.of("H5Dwrite", FILES, (rank, step) -> 700 + 110.0 * (rank % 8)),
                Call.of("MPI_Barrier", COLLECTIVE, log2Ranks()))
            .every(STEPS_PER_CHECKPOINT));
  }

  Map<String, String> parameters() {
    return Map.of("cells", "262144", "flux", revised ? "simd" : "scalar");
  }

  /** The call in which a flush finds a rank: the others wait for the slow one. */
  String openCall(int rank) {
    return rank == slowRank ? FLUX : "MPI_Allreduce";
  }

  private Call hydro() {
    double fluxMs = revised ? 130 : 240;
    return Call.of(
        "hydro",
        Call.of(
            "exchange_halos",
            Call.of("pack_buffers", SERIAL, 22),
            Call.of("MPI_Waitall", IN_BACKGROUND, 60 + 4 * log2Ranks())),
        Call.of(
            "reconstruct",
            Call.of("compute_gradients", THREADED, 120),
            Call.of("limit_slopes<MinMod>", THREADED, 70)),
        Call.of(
            "riemann_solve",
            Call.of(FLUX, THREADED, (rank, step) -> rank == slowRank ? 2.1 * fluxMs : fluxMs),
            Call.of("equation_of_state", THREADED, revised ? 72 : 85)),
        Call.of("update_cells", THREADED, 75),
        revised
            ? Call.of("check_positivity", THREADED, 38)
            : Call.of("apply_density_floor", THREADED, 16),
        Call.of(
            "compute_dt",
            Call.of("fastest_wave", THREADED, 18),
            Call.of("MPI_Allreduce", COLLECTIVE, 3 * log2Ranks())));
  }

  private Call gravity() {
    return Call.of(
        "gravity",
        Call.of("deposit_mass", THREADED, 40),
        Call.of(
            "multigrid_cycle",
            Call.of("smooth", THREADED, revised ? 215 : 150),
            Call.of("restrict", THREADED, 28),
            Call.of(
                "coarse_solve",
                Call.of("MPI_Allgather", COLLECTIVE, 0.7 * ranks),
                Call.of("lu_solve", SERIAL, 5 * Math.sqrt(ranks))),
            Call.of("prolong", THREADED, 34)),
        Call.of(
            "residual_norm",
            Call.of("dot_product", THREADED, 14),
            Call.of("MPI_Allreduce", COLLECTIVE, 3 * log2Ranks())));
  }

  private Call particles() {
    return Call.of(
        "particles",
        Call.of("interpolate_forces", THREADED, 55),
        Call.of("push_particles", THREADED, (rank, step) -> 40 + 260 * front(rank, step)),
        Call.of("std::sort<Particle*>", SERIAL, 30),
        Call.of(
            "migrate",
            Call.of("pack_buffers", SERIAL, 9),
            Call.of("MPI_Alltoallv", COLLECTIVE, 10 + 0.3 * ranks)));
  }

  private Call regrid() {
    return Call.of(
            "regrid",
            Call.of("tag_cells", THREADED, 160),
            Call.of("build_patches", SERIAL, 210),
            Call.of(
                "rebalance",
                Call.of("build_owner_map", SERIAL, 12 + 0.16 * ranks * ranks),
                Call.of("MPI_Alltoallv", COLLECTIVE, 150 + 25 * log2Ranks())))
        .every(STEPS_PER_REGRID);
  }

  /** From 0, far from the front, to 1 on it. */
  private double front(int rank, int step) {
    return Math.pow(Math.sin(Math.PI * ((double) rank / ranks - step / STEPS_PER_FRONT)), 6);
  }

  private double log2Ranks() {
    return Math.log(ranks) / Math.log(2);
  }
}
