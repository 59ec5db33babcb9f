	ultragit_input=
	while IFS= read -r ultragit_line || [ -n "$ultragit_line" ]; do
		ultragit_input="${ultragit_input:+$ultragit_input
}$ultragit_line"
	done
	if [ -n "$ultragit_input" ]; then
		"$ultragit_bin" @HOOK@ "$@" <<ULTRAGIT || @FAILED@
$ultragit_input
ULTRAGIT
		# The rest of this file gets the same input.
		exec <<ULTRAGIT
$ultragit_input
ULTRAGIT
	else
		"$ultragit_bin" @HOOK@ "$@" || @FAILED@
	fi
	unset ultragit_input ultragit_line
