# With one root of well-formed scripts there is nothing to order or explain, and starting
# the runner would cost as much as two parts. Anything else is left to it, below.
ultragit_each() {
	ultragit_locale=${LC_ALL-} LC_ALL=C
	for ultragit_part in "$ultragit_git"/.githooks/parts/@HOOK@.d/*[!~]; do
		LC_ALL=$ultragit_locale
		"$@" || return
	done
}
ultragit_is_plain() {
	[ -f "$ultragit_part" ] && [ -x "$ultragit_part" ] && IFS= read -r ultragit_line <"$ultragit_part" &&
		case $ultragit_line in '#!'*[[:graph:]]) ;; *) false ;; esac
}
ultragit_start() {
	@RUN@ "$ultragit_part" "$@" && return
	ultragit_code=$? ultragit_hint=
	if [ $ultragit_code = 127 ]; then ultragit_hint="; its interpreter or a command in it is missing"; fi
	printf '[ultragit] warning: the part %s failed with exit code %s%s\n' "$ultragit_part" $ultragit_code "$ultragit_hint" >&2
	exit $ultragit_code
}
if [ -d "$ultragit_git/.githooks/parts/@HOOK@.d" ] && ultragit_each ultragit_is_plain; then
	ultragit_each ultragit_start "$@"
	exit
fi
