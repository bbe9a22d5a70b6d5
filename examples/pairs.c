/*
 * The potential energy of a cloud of drifting particles, for the tutorial. Every rank has all
 * positions, and adds up the pairs of the particles that it owns.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>

enum { PARTICLES = 4000, STEPS = 600 };

static double x[PARTICLES], y[PARTICLES], z[PARTICLES];

static int owner(int particle, int ranks) {
  return particle * ranks / PARTICLES;
}

void move_particles(int step) {
  double angle = 0.001 * step;
  for (int i = 0; i < PARTICLES; i++) {
    x[i] = cos(i + angle);
    y[i] = sin(2 * i + angle);
    z[i] = (double)i / PARTICLES;
  }
}

double pair_energy(int rank, int ranks) {
  double energy = 0;
  for (int i = 0; i < PARTICLES; i++) {
    if (owner(i, ranks) != rank) {
      continue;
    }
    for (int j = i + 1; j < PARTICLES; j++) {
      double dx = x[i] - x[j], dy = y[i] - y[j], dz = z[i] - z[j];
      energy -= 1 / sqrt(dx * dx + dy * dy + dz * dz);
    }
  }
  return energy;
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  double energy = 0;
  for (int step = 0; step < STEPS; step++) {
    move_particles(step);
    energy = pair_energy(rank, ranks);
    MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }

  if (rank == 0) {
    printf("energy %.6g\n", energy);
  }
  MPI_Finalize();
  return 0;
}
