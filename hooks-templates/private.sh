#!/bin/sh
# Ultragit's private hook. git ultragit init rewrites this file; add scripts with git ultragit parts.
ultragit_git=${0%/*/*/*}
