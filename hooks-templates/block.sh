# --- ultragit hook (added by ultragit init) ---
ultragit_dir=${GIT_DIR:-.git}
ultragit_bin=@PROGRAM@
@IDLE@
if [ -n "$ultragit_bin" ] && command -v git-ultragit-hook >/dev/null; then ultragit_bin=git-ultragit-hook
elif [ ! -x "$ultragit_bin" ]; then ultragit_bin=; fi
if [ -n "$ultragit_bin" ]; then
@CALL@
fi
unset ultragit_dir ultragit_bin
# --- end ultragit hook ---
