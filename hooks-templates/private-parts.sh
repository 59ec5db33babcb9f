# shellcheck disable=SC2043 # There may be just one root.
for ultragit_root in @ROOTS@; do
	[ -d "$ultragit_root/@HOOK@.d" ] || continue
	ultragit_runner=@PROGRAM@
	if command -v git-ultragit-hook >/dev/null 2>&1; then ultragit_runner=git-ultragit-hook
	elif [ ! -x "$ultragit_runner" ]; then
		echo "[ultragit] warning: git-ultragit-hook is gone, so the parts of @HOOK@ did not run" >&2
		break
	fi
	@LAST@ "$ultragit_runner" --parts @HOOK@ "$@"
	exit
done
