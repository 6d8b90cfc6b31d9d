# Between roll_back_on_failure and keep_changes, any exit puts back each file that was named to `remember`.

remembered=() saved='' was_running='' swapping=''

roll_back_on_failure() {
    saved=$(mktemp -d "$HOME_FOLDER-before-install.XXXX")
    trap roll_back EXIT
    trap 'exit 1' HUP INT TERM PIPE
}

keep_changes() {
    trap - EXIT HUP INT TERM PIPE
    rm -rf "$saved"
    saved=''
}

remember() {
    [[ $saved ]] || return 0
    local path
    for path; do
        [[ ! -e $path && ! -L $path ]] || cp -a --parents "$path" "$saved"
        remembered+=("$path") # only now, so that half a copy is never put back
    done
}

put_files_back() {
    local path status=0
    for path in "${remembered[@]}"; do
        if [[ -e $saved$path || -L $saved$path ]]; then
            mv -T "$saved$path" "$path" || status=1
        else
            rm -f "$path" || status=1
        fi
    done
    return $status
}

roll_back() {
    # This has to finish even if the host's terminal has gone.
    set +e
    trap '' HUP INT TERM PIPE
    [[ -z $swapping ]] || systemctl stop mia.service
    put_files_back || fail "could not put everything back. The earlier files are in $saved."
    rm -rf "$saved"
    [[ -z $caddy_changed ]] || systemctl try-reload-or-restart caddy.service
    [[ $swapping ]] || fail "nothing has changed."
    systemctl daemon-reload
    [[ $was_running ]] || fail "the new version was taken off again."
    started=$(date +@%s)
    if systemctl start mia.service && wait_for_server; then
        fail "the upgrade was undone, and the earlier version is running again."
    fi
    fail_with_log "the upgrade was undone, but the earlier version does not start either."
}

# The unit of version 0.1.0 does not wait until the server is ready.
wait_for_server() {
    local process deadline=$((SECONDS + 600))
    process=$(systemctl show --value --property=MainPID mia.service)
    while [[ -d /proc/$process ]] && ((SECONDS < deadline)); do
        # In a trap, a bare `return` would give the status of the failure that led here.
        [[ -S $HOME_FOLDER/admin.sock ]] && "$ADMIN" tables &>/dev/null && return 0
        sleep 1
    done
    return 1
}
