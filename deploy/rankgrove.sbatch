#!/bin/sh
# Records a program, and saves it as NAME.rankgrove in the current directory:
#   sbatch rankgrove.sbatch ./solver --size 128
# rankgrove must be on the path of the allocation's first node.
#SBATCH --job-name=rankgrove
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --time=00:30:00
: "${1:?give the program to run, and its arguments}"

# With exec, the signals that Slurm sends to this script reach the command.
exec rankgrove run -- srun "$@"
