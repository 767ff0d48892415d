#!/usr/bin/env bash
# sbatch render.sbatch room.pov 1920 1080 --antialias --output=room.png
#SBATCH --job-name=tileray
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=16
#SBATCH --time=1:00:00
# A requeued job carries on from its checkpoint.
#SBATCH --requeue
#SBATCH --open-mode=append

exec tileray-slurm tileray "$@"
