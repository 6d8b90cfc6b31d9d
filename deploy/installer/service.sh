# The user, the commands and the units, and the swap from the old server to the new.

NOTICE_SECONDS=5

make_user_and_folders() {
    id mia &>/dev/null || useradd --system --user-group --home-dir "$HOME_FOLDER" --shell /usr/sbin/nologin mia
    mkdir -p "$(dirname "$BACKUPS")"
    install -d -o mia -g mia -m 700 "$HOME_FOLDER" "$BACKUPS"
}

# Another program may be called mia too.
is_our_command() {
    [[ ! -e $COMMANDS/mia ]] || grep -qF "$PROGRAM/bin/mia" "$COMMANDS/mia"
}

stop_old_server() {
    local told
    if systemctl is-active --quiet mia.service; then
        was_running=yes
        say "Telling the players, and stopping the server."
        told=$("$ADMIN" announce "The server restarts in a moment for an upgrade. Your seat is kept.") || true
        [[ $told != "Told "[1-9]* ]] || sleep $NOTICE_SECONDS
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
    if is_our_command; then
        remember "$COMMANDS/mia"
        install "$SOURCE/deploy/mia" "$COMMANDS"
    fi
    install -m 644 "${UNITS[@]/#/$SOURCE/deploy/}" "$UNIT_FOLDER"
    systemctl daemon-reload
    say "Starting the server."
    started=$(date +@%s)
    systemctl start mia.service || fail_with_log "the new version does not start."
}

check_health() {
    "$ADMIN" health || fail_with_log "the new version is not healthy."
    remember "$UNIT_FOLDER/multi-user.target.wants/mia.service" "$UNIT_FOLDER/timers.target.wants/mia-backup.timer"
    systemctl enable --quiet mia.service mia-backup.timer
    systemctl start mia-backup.timer
}

show_log() {
    journalctl --sync
    journalctl --identifier=mia --since="$started" --lines=20 --output=cat --no-pager >&2
}

fail_with_log() {
    show_log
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
