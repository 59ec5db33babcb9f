	"$ultragit_bin" @HOOK@ "$@" || :
