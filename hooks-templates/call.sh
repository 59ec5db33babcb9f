	"$ultragit_bin" @HOOK@ "$@" || @FAILED@
