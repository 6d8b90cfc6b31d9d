# The user, the settings and the units, and the swap from the old server to the new.

NOTICE_SECONDS=5

make_user_and_folders() {
    id mia &>/dev/null || useradd --system --user-group --home-dir "$HOME_FOLDER" --shell /usr/sbin/nologin mia
    mkdir -p "$(dirname "$BACKUPS")"
    install -d -o mia -g mia -m 700 "$HOME_FOLDER" "$BACKUPS"
}

# Runs a command as the service would: as its user, with the variables of its drop-ins, and none of root's.
as_service() {
    local variables=() files=()
    eval "variables=($(systemctl show --value --property=Environment mia.service))" # quoted for a shell
    mapfile -t files < <(systemctl show --value --property=EnvironmentFiles mia.service | sed -n 's/ (ignore.*//p')
    systemd-run --quiet --wait --pipe --collect --uid=mia --gid=mia --property=UMask=0077 \
        --setenv=MIA_HOME="$HOME_FOLDER" "${variables[@]/#/--setenv=}" \
        "${files[@]/#/--property=EnvironmentFile=-}" -- "$@"
}

write_settings() {
    [[ $address$access$web ]] || return 0
    remember "$HOME_FOLDER/mia.toml" "$HOME_FOLDER/password"
    install -m 644 "$SOURCE/deploy/installer/configure.py" "$release" # the user mia may not get into the clone
    printf %s "$password" | as_service "$release/bin/python" -I "$release/configure.py" \
        "$HOME_FOLDER" "$address" "$access" "$web"
}

check_settings() {
    say "Checking the settings."
    settings=$(as_service "$release/bin/mia" check --json </dev/null) ||
        fail "put that right, and run this again."
}

setting() {
    "$release/bin/python" -I -S -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]] or "")' "$1" <<<"$settings"
}

stop_old_server() {
    if systemctl is-active --quiet mia.service; then
        was_running=yes
        say "Telling the players, and stopping the server."
        if "$ADMIN" announce "The server restarts in a moment for an upgrade. Your seat is kept." >/dev/null; then
            sleep $NOTICE_SECONDS
        fi
    fi
    swapping=yes
    [[ ! -f $UNIT_FOLDER/mia.service ]] || systemctl stop mia.service
}

start_new_server() {
    if [[ -d $PROGRAM && ! -L $PROGRAM ]]; then # installed by hand; it still works through the link
        local moved
        moved=$(mktemp -u "$RELEASES/by-hand.XXXX")
        mv "$PROGRAM" "$moved" && ln -s "$moved" "$PROGRAM"
    fi
    # The new version may change the database's format, which the old one could not read.
    remember "$HOME_FOLDER"/mia.db{,-wal,-shm} "$PROGRAM" "$ADMIN" "${UNITS[@]/#/$UNIT_FOLDER/}"
    ln -sfn "$release" "$PROGRAM"
    install "$SOURCE/deploy/mia-admin" "$ADMIN"
    install -m 644 "${UNITS[@]/#/$SOURCE/deploy/}" "$UNIT_FOLDER"
    systemctl daemon-reload
    say "Starting the server."
    started=$(date +@%s)
    systemctl start mia.service || fail_with_log "the new version does not start."
}

check_health() {
    "$ADMIN" health || fail_with_log "the new version is not healthy."
    systemctl enable --quiet mia.service mia-backup.timer
    systemctl start mia-backup.timer
}

fail_with_log() {
    journalctl --unit=mia.service --since="$started" --lines=20 --output=cat --no-pager >&2
    fail "$1"
}

# The hosting page of version 0.1.0 had hosts write this file. The timer does its job now.
remove_cron_job() {
    local file=/etc/cron.d/mia
    if [[ -f $file && $(grep -c . "$file") == 1 ]] && grep -qF "$ADMIN backup $BACKUPS/ >/dev/null && find" "$file"; then
        rm "$file"
        say "Removed $file."
    fi
}
