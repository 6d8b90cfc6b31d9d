# Mia's site is a file of its own, so that Caddy's other sites stay as they are.

CADDYFILE=/etc/caddy/Caddyfile
CADDY_SITE=/etc/caddy/mia.caddy
RAN_BEFORE="# Caddy ran before Mia came, so it keeps running when Mia goes."
caddy_changed='' caddy_was_active='' caddy_was_enabled=''

check_ports_for_caddy() {
    local number
    [[ $domain ]] && ! systemctl is-active --quiet caddy.service || return 0
    for number in 80 443; do
        if (: <>/dev/tcp/127.0.0.1/$number) 2>/dev/null; then
            fail "another web server has port $number, which Caddy would need for HTTPS. Stop that server, or" \
                "install with --web no and put Mia behind it, as docs/hosting.md shows for nginx."
        fi
    done
}

configure_caddy() {
    if [[ $domain ]]; then
        add_caddy_site "$(configure sites "$domain" </dev/null)"
    elif [[ $web ]]; then
        remove_caddy_site
    elif [[ $web_port && -f $CADDY_SITE ]]; then
        add_caddy_site "$(caddy_sites)"
    fi
}

caddy_sites() {
    [[ ! -f $CADDY_SITE ]] || sed -n 's/^\([[:alnum:]].*\) {$/\1/p' "$CADDY_SITE"
}

note_caddy_state() {
    ! systemctl is-active --quiet caddy.service || caddy_was_active=yes
    ! systemctl is-enabled --quiet caddy.service 2>/dev/null || caddy_was_enabled=yes
    caddy_changed=yes
}

# $1 is the domains, as a Caddyfile lists them.
add_caddy_site() {
    local ran_before=''
    note_caddy_state
    if [[ $caddy_was_active && ! -f $CADDY_SITE ]] || grep -qsxF "$RAN_BEFORE" "$CADDY_SITE"; then ran_before=yes; fi
    install_packages caddy # which also starts it
    remember "$CADDYFILE" "$CADDY_SITE"
    sed -e "/^#/d" -e "s/dice\.example/$1/" -e "s/:8080/:$(setting web_port)/" \
        "$SOURCE/deploy/Caddyfile" >"$CADDY_SITE"
    [[ -z $ran_before ]] || say "$RAN_BEFORE" >>"$CADDY_SITE"
    grep -qxF "import $CADDY_SITE" "$CADDYFILE" || printf '\nimport %s\n' "$CADDY_SITE" >>"$CADDYFILE"
    systemctl reload-or-restart caddy.service || fail "Caddy does not start. To see why: journalctl -u caddy"
    systemctl enable --quiet caddy.service
}

remove_caddy_site() {
    local others ran_before=''
    [[ -f $CADDY_SITE ]] || return 0
    note_caddy_state
    remember "$CADDYFILE" "$CADDY_SITE"
    ! grep -qxF "$RAN_BEFORE" "$CADDY_SITE" || ran_before=yes
    if [[ -f $CADDYFILE ]]; then
        others=$(sed "\|^import $CADDY_SITE\$|d" "$CADDYFILE")
        say "$others" >"$CADDYFILE"
    fi
    rm "$CADDY_SITE"
    if [[ -z $ran_before ]] && is_packaged_caddyfile; then
        systemctl disable --quiet --now caddy.service
        say "Caddy has no other site, so it is switched off. To remove it too: apt-get purge caddy"
    elif [[ $caddy_was_active ]]; then
        systemctl reload caddy.service
    fi
}

is_packaged_caddyfile() {
    [[ -f $CADDYFILE && $(dpkg-query --show --showformat='${Conffiles}' caddy) == *$(md5sum <"$CADDYFILE" | cut -c -32)* ]]
}

put_caddy_back() {
    [[ $caddy_changed ]] && command -v caddy >/dev/null || return 0
    if [[ $caddy_was_enabled ]]; then systemctl enable --quiet caddy.service; else systemctl disable --quiet caddy.service; fi
    if [[ $caddy_was_active ]]; then systemctl reload-or-restart caddy.service; else systemctl stop caddy.service; fi
}
