	# If nothing else is to run, the program takes this shell's place. Lines that another tool has
	# added to this file must run too, and they leave it newer than the manifest.
	# shellcheck disable=SC3013 # POSIX has had -ot since 2024, and every shell for much longer.
	if [ ! -e @DISPLACED@/@HOOK@ ] && [ ! -e "$ultragit_git/.githooks/parts/@HOOK@.d" ] &&
		[ "$0" -ot "$ultragit_git/.githooks/manifest.toml" ]; then exec "$ultragit_bin" @HOOK@ "$@"; fi
