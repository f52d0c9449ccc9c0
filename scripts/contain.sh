#!/bin/sh
# Runs a bot with a memory cap and no network, seeing only the system and its own folder, read-only.
# It needs Linux and bubblewrap.
# usage: contain.sh MEGABYTES PROGRAM [ARGUMENT...]
set -eu
megabytes=${1:?usage: $0 MEGABYTES PROGRAM [ARGUMENT...]}
shift

bytes=$((megabytes * 1024 * 1024))
exec prlimit --as="$bytes" bwrap --unshare-all --die-with-parent --new-session --cap-drop ALL \
  --ro-bind /usr /usr --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64 \
  --ro-bind-try /etc/alternatives /etc/alternatives --proc /proc --dev /dev \
  --size "$bytes" --tmpfs /tmp --ro-bind "$PWD" /bot --chdir /bot \
  --clearenv --setenv PATH /usr/bin:/bin --setenv PYTHONUNBUFFERED 1 -- "$@"
