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

# In reverse order, so that a unit never outlasts the settings that were written for it.
put_files_back() {
    local index path status=0
    for ((index = ${#remembered[@]} - 1; index >= 0; index--)); do
        path=${remembered[index]}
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
    undo >&2
    say_who_may_enter >&2
    exit 1
}

undo() {
    [[ -z $swapping ]] || systemctl stop --quiet mia.service 2>/dev/null
    if ! put_files_back; then
        say "Not everything could be put back. The earlier files are in $saved."
        return
    fi
    rm -rf "$saved"
    put_caddy_back
    if [[ -z $swapping ]]; then
        say "No setting has changed."
        return
    fi
    systemctl daemon-reload
    systemctl reset-failed mia.service 2>/dev/null
    started=$(date +@%s)
    if [[ -z $was_running ]]; then
        say "The new version was taken off again, and no answer was kept."
    elif systemctl start mia.service && wait_for_server; then
        say "The upgrade was undone, and the earlier version is running again."
    else
        show_log
        say "The upgrade was undone, but the earlier version does not start either."
    fi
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
