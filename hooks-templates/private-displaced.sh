# The hook that git would have run, in its own place.
ultragit_theirs=@DISPLACED@/@HOOK@
if [ -f "$ultragit_theirs" ] && [ -x "$ultragit_theirs" ]; then @RUN@ "$ultragit_theirs" "$@" || exit; fi
