#!/bin/sh
# hosts.sh PYTHON HIDDEN COMMAND...: run the command beside a Dask cluster of two hosts, at tcp://10.0.0.1:8786.
# Run it under `unshare --net --pid --fork`, so that the network is a private one and all ends with the command.
set -eu
python=$1 hidden=$2
shift 2
ip link set lo up
ip link add name hub type bridge
ip address add 10.0.0.1/24 dev hub
ip link set hub up
"$python" -m distributed.cli.dask_scheduler --host 10.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 >&2 &

# Each worker has a network and a folder for temporary files of its own, and sees an empty folder in place of the caller's.
worker='
    ip link add name eth0 type veth peer name "port$2" netns 1
    nsenter --target 1 --net ip link set "port$2" master hub up
    ip address add "10.0.0.$2/24" dev eth0
    ip link set eth0 up
    ip link set lo up
    mount -t tmpfs none "$1"
    cd "$1"
    TMPDIR=$1 exec "$0" -m distributed.cli.dask_worker tcp://10.0.0.1:8786 --host "10.0.0.$2" --no-nanny --no-dashboard
'
for host in 2 3; do
    unshare --net --mount sh -euc "$worker" "$python" "$hidden" "$host" >&2 &
done
"$python" -c 'import distributed; distributed.Client("tcp://10.0.0.1:8786", timeout=60).wait_for_workers(2, 120)'
"$@"
