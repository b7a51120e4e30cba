#!/usr/bin/env bash
# Run a command beside a real one-node Slurm of two partitions: one-node-slurm.sh COMMAND [ARGUMENT...]
#
# Needs root, and Debian's slurm-wlm, munge and iproute2. The cluster lives in private mount,
# network and process namespaces, so it touches no real configuration and ends with the command.
set -euo pipefail

if [ "$$" != 1 ]; then
  for program in slurmctld slurmd munged ip unshare; do
    command -v "$program" >/dev/null ||
      { echo "$program is missing: apt-get install slurm-wlm munge iproute2" >&2; exit 2; }
  done
  [ "$(id -u)" = 0 ] || { echo "Starting Slurm needs root." >&2; exit 2; }
  exec unshare --mount --net --uts --pid --fork --kill-child --mount-proc "$0" "$@"
fi

hostname localhost
ip link set lo up
# Without a second address, the resolver takes IPv4 to be unconfigured.
ip address add 127.0.0.2/8 dev lo
# SLURM_CONF does not reach the inner srun, so the files must lie in their default places.
mount -t tmpfs tmpfs /etc/slurm
mount -t tmpfs -o mode=755 tmpfs /run
state=/run/cluster
mkdir -p /run/munge "$state"/{controller,node}
mknod "$state/gpu0" c 1 3

cat >/etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/node.log
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
GresTypes=gpu
MinJobAge=${MIN_JOB_AGE:-300}
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=64000 Gres=gpu:3090:1
PartitionName=short Nodes=localhost State=UP
PartitionName=cards Nodes=localhost Default=YES State=UP
CONF
echo "Name=gpu Type=3090 File=$state/gpu0" >/etc/slurm/gres.conf

mungekey --create --keyfile "$state/munge.key"
munged --key-file "$state/munge.key" --log-file "$state/munge.log" --seed-file "$state/seed"
slurmctld
slurmd
for _ in $(seq 60); do
  if [ "$(sinfo --noheader --format %T)" = idle ]; then
    "$@"
    exit
  fi
  sleep 1
done
echo "Slurm did not start:" >&2
tail "$state"/*.log >&2
exit 1
