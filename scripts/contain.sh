#!/bin/sh
# Runs a bot with a memory cap and no network, seeing only the system and its own folder, read-only.
# It can write only to /tmp and /dev/shm, each up to the same cap.
# It needs Linux, and bubblewrap 0.7 or later.
# The referee's key contain= runs this script.
# usage: contain.sh MEGABYTES [FLAG-OF-BWRAP... --] PROGRAM [ARGUMENT...]
set -eu
megabytes=${1:?usage: $0 MEGABYTES PROGRAM [ARGUMENT...]}
shift

case $(bwrap --help 2>/dev/null) in
  *--size*) ;;
  *) echo "contain.sh needs bubblewrap 0.7 or later, as the command bwrap" >&2; exit 1 ;;
esac

case ${1-} in
  --*) ;;
  *) set -- -- "$@" ;;
esac
set -- --remount-ro / "$@"
# Programs under /usr keep these settings in /etc. The rest of it stays hidden.
for settings in /etc/alternatives /etc/ld.so.cache /etc/localtime /etc/hosts /etc/java* /etc/crypto-policies; do
  set -- --ro-bind-try "$settings" "$settings" "$@"
done

bytes=$((megabytes * 1024 * 1024))
# Without these, Java reserves gigabytes of address space, which the cap counts.
java="-Xmx$((megabytes / 4))m -XX:+UseSerialGC -XX:CompressedClassSpaceSize=32m -XX:ReservedCodeCacheSize=32m"
exec prlimit --as="$bytes" bwrap --unshare-all --die-with-parent --new-session --cap-drop ALL \
  --ro-bind /usr /usr --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64 \
  --proc /proc --dev /dev --size "$bytes" --tmpfs /dev/shm --remount-ro /dev \
  --size "$bytes" --tmpfs /tmp --ro-bind "$PWD" /bot --chdir /bot \
  --clearenv --setenv PATH /usr/bin:/bin --setenv LANG C.UTF-8 --setenv PYTHONUNBUFFERED 1 \
  --setenv MALLOC_ARENA_MAX 1 --setenv JAVA_TOOL_OPTIONS "$java" "$@"
