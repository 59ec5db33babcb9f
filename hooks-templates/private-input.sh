# Each reader gets all of the input; the dot keeps its last line ends.
ultragit_input=$(cat && echo .)
ultragit_run() { printf %s "${ultragit_input%.}" | "$@"; }
