#!/bin/sh
# Finds or installs the coordinator's worker, and joins it to ssh's channel.
#
# `sh` reads this from its standard input, so that no login shell parses it. The
# same stream then carries the answers, and at last gRPC. The coordinator (see
# tunnel.cc) writes only when asked, so nothing is lost to reading ahead:
#
#   machine SYSTEM CPU   three lines: the bundle's name; NAME:SIZE for each of
#                        its files; the worker's flags
#   send gzip|plain      a line with a size, and then the files, end to end
#   ready                gRPC
#
# It uses only what both coreutils and BusyBox have, since minimal systems lack
# even tar.

# A login script may have left a line unfinished.
ask() { printf '\ntileray-ssh %s\n' "$*"; }

# shellcheck disable=SC3067 # Every sh on Linux has -O.
make_private() {
  mkdir -p "$1" 2>/dev/null && [ ! -L "$1" ] && [ -O "$1" ] && chmod 700 "$1" 2>/dev/null
}

# Becomes the worker of the current folder, on the loader that came with it.
exec_worker() {
  exec libexec/tileray-worker --library-path lib/runtime libexec/tileray-worker.elf "$@"
}

# Cleaners of temporary folders take single files, and mounts forbid programs.
works() (
  # shellcheck disable=SC2086
  cd "$1" 2>/dev/null && [ "$(cat $names 2>/dev/null | wc -c)" -eq "$total" ] &&
    exec_worker --version >/dev/null
)

unpack() (
  cd "$1" && mkdir -p libexec lib/runtime lib/tileray || exit
  start=1
  for file in $files; do
    tail -c "+$start" ../all 2>/dev/null | head -c "${file#*:}" >"${file%:*}" || exit
    start=$((start + ${file#*:}))
  done
  chmod u+x libexec/tileray-worker
)

# A bundle appears whole, by a rename, since hosts may share the folder.
install_in() {
  make_private "$1" && stage=$(mktemp -d "$1/new.XXXXXX") || return
  if command -v gzip >/dev/null; then
    ask send gzip && expand='gzip -d'
  else
    ask send plain && expand='cat'
  fi
  read -r size || exit
  # If the disk is full, the rest must still be read.
  head -c "$size" | { $expand >"$stage/all" || cat >/dev/null; }
  if mkdir "$stage/$bundle" && unpack "$stage/$bundle" && works "$stage/$bundle"; then
    if [ -d "$1/$bundle" ] && ! works "$1/$bundle"; then mv "$1/$bundle" "$stage/damaged"; fi
    mv "$stage/$bundle" "$1" 2>/dev/null
  fi
  rm -rf "$stage"
  find "$1" -mindepth 1 -maxdepth 1 -mtime +30 ! -name "$bundle" -exec rm -rf {} + 2>/dev/null
  works "$1/$bundle"
}

start_in() {
  cd "$1/$bundle" || return
  touch . 2>/dev/null # In use.
  # A home folder may be on a file system that has no sockets.
  if make_private "$temporary"; then sockets=$temporary; else sockets=$1; fi
  ask ready
  # shellcheck disable=SC2086
  exec_worker --attach="$sockets/$bundle-$(uname -n)" $flags
}

main() {
  set -f
  umask 077
  unset LD_PRELOAD
  export OPENSSL_CONF=/dev/null
  stage=''
  trap '[ -z "$stage" ] || rm -rf "$stage"' EXIT
  trap exit HUP PIPE TERM

  ask machine "$(uname -sm)"
  read -r bundle && read -r files && read -r flags || exit
  names='' total=0
  for file in $files; do
    names="$names ${file%:*}" total=$((total + ${file#*:}))
  done

  own=tileray-$(id -u)
  temporary=${TMPDIR:-/tmp}/$own
  set -- "${XDG_CACHE_HOME:-$HOME/.cache}/tileray/workers" "$temporary" "/var/tmp/$own"
  for cache; do
    [ -d "$cache/$bundle" ] && make_private "$cache" && works "$cache/$bundle" && start_in "$cache"
  done
  for cache; do
    install_in "$cache" && start_in "$cache"
  done
  echo "the worker cannot be stored and run in any of $*" >&2
  exit 1
}

main
