# Writes the answers into mia.toml, and reads back what the service will see.

# Runs a command as the service would: as its user, with the variables of its drop-ins, and none of root's.
as_service() {
    local variables=() files=()
    eval "variables=($(systemctl show --value --property=Environment mia.service))" # quoted for a shell
    mapfile -t files < <(systemctl show --value --property=EnvironmentFiles mia.service | sed -n 's/ (ignore.*//p')
    systemd-run --quiet --wait --pipe --collect --uid=mia --gid=mia --property=UMask=0077 \
        --setenv=MIA_HOME="$HOME_FOLDER" "${variables[@]/#/--setenv=}" \
        "${files[@]/#/--property=EnvironmentFile=-}" -- "$@"
}

configure() {
    install -m 644 "$SOURCE/deploy/installer/configure.py" "$release" # the user mia may not get into the clone
    as_service "$release/bin/python" -I "$release/configure.py" "$HOME_FOLDER" "$@"
}

# A mia.toml proves nothing: it may be all that a failed attempt has left. Only a server that has run has answers.
settle_open_questions() {
    local unanswered who
    unanswered=$(configure unanswered </dev/null) || fail "put that right, and run this again."
    if [[ ! -e $UNIT_FOLDER/mia.service || ! -e $HOME_FOLDER/mia.db ]]; then
        # shellcheck disable=SC2086 # a list of words
        ask_questions $unanswered
        ask_password
        check_ports_for_caddy
        first_time=yes
    elif [[ -z $access && $unanswered == *access* ]]; then
        who=$(running_server who_may_enter)
        [[ ${who:-anybody} == anybody ]] ||
            fail "the running server is closed, but its settings would now let anybody in. Choose with --access."
    fi
}

write_settings() {
    remember "$HOME_FOLDER/password" "$HOME_FOLDER/mia.toml"
    printf %s "$password" | configure write "address=$address" "access=$access" "web=$web" "port=$port" \
        "web_port=$web_port" "first_time=${first_time:-}" "behind_caddy=$([[ ! -f $CADDY_SITE ]] || echo yes)" ||
        fail "put that right, and run this again."
}

check_settings() {
    say "Checking the settings."
    settings=$(as_service "$release/bin/mia" check --json </dev/null) ||
        fail "put that right, and run this again."
}

json_field() {
    /usr/bin/python3 -I -S -c 'import json, sys; print(json.load(sys.stdin).get(sys.argv[1]) or "")' "$1"
}

setting() {
    json_field "$1" <<<"$settings"
}

# One field of `mia-admin status`. It is empty if no server runs, or one so old that it lacks the field.
running_server() {
    { "$ADMIN" status --seconds 0.01 --json | json_field "$1"; } 2>/dev/null || true
}

say_who_may_enter() {
    if systemctl is-active --quiet mia.service; then
        "$ADMIN" status --seconds 0.01 | sed -nE -e 's/^who may enter +/  Who may enter: /p' \
            -e 's/^ssh +/  In a terminal: /p' -e 's/^url +-$/  In a browser:  no/p' -e 's/^url +/  In a browser:  /p'
    else
        say "Mia is not running, so nobody can enter."
    fi
}
