#!/bin/sh
# Stands in for the C compiler and the archiver in a build that links nothing. It leaves an empty
# file where a build script expects its library.
for argument; do
    case $argument in
    -out:*) : >"${argument#-out:}" ;;
    *.a) : >"$argument" ;;
    esac
done
