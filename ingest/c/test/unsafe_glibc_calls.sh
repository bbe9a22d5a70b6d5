#!/bin/sh
# Prints what the given libraries take from glibc without a version, and must not: what 2.17 lacks,
# and what has changed. See old_glibc.cmake.
set -eu
libc=$(ldd "$1" | awk '$1 == "libc.so.6" { print $3 }')
needed=$(nm -D -u "$@")
offered=$(nm -D --defined-only "$libc")
printf '%s\n%s\n' "$needed" "$offered" | awk '
  $1 == "U" { needed[$2] }
  split($3, part, /@+GLIBC_2\./) == 2 && part[1] in needed {
    name = part[1]
    if (int(part[2]) <= 17) old[name]
    if (name in address && address[name] != $1 "") changed[name]
    address[name] = $1 ""
  }
  END {
    # The old memcpy is memmove, and the old realpath differs only if it is given no buffer.
    delete changed["memcpy"]
    delete changed["realpath"]
    for (name in address) if (name in changed || !(name in old)) print name
  }'
