# The host's three answers, from flags or from the terminal. An empty answer leaves its settings as they are.

address='' access='' web='' domain='' password='' uninstalling=''

usage() {
    cat <<END
Usage: deploy/install [--address HOST] [--access WHO] [--web WHERE]
       deploy/install --uninstall

Sets Mia up as a service on Debian or Ubuntu, or upgrades it to the version in this clone. The first time, it
asks for what the flags leave open. Later, it changes only the settings that a flag names.

  --address HOST        the name or IP address that friends connect to; HOST:PORT behind a port forward
  --access invite       only invited friends may enter (the default)
  --access password     so may those who know a password, which is asked for or read from --password-file
  --access open         anybody may enter
  --password-file FILE  a file with the password on its first line
  --web DOMAIN          browsers can play too, at https://DOMAIN, through Caddy
  --web http            the same without encryption, for a home network
  --web no              SSH only (the default)
  --uninstall           removes Mia, and keeps its home and backups
END
}

read_flags() {
    while (($#)); do
        case $1 in
        --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
        --address | --access | --web | --password-file)
            [[ ${2:-} && $2 != --* ]] || fail "$1 needs a value. See deploy/install --help."
            case $1 in
            --password-file) read_password "$2" ;;
            *) "take_${1#--}" "$2" || exit 1 ;;
            esac
            shift 2
            ;;
        --uninstall) uninstalling=yes && shift ;;
        -h | --help) usage && exit ;;
        *) fail "there is no flag $1. See deploy/install --help." ;;
        esac
    done
    [[ -z $password || ${access:=password} == password ]] || fail "--password-file goes with --access password."
    [[ -z $uninstalling || -z $address$access$web ]] || fail "--uninstall takes no other flag."
}

read_password() {
    [[ -r $1 && ! -d $1 ]] || fail "cannot read $1."
    IFS= read -r password <"$1" || true
    password=${password%$'\r'} && password=${password#$'\xef\xbb\xbf'}
    [[ $password ]] || fail "the first line of $1 is empty. Put the password there."
}

refuse() {
    say "$*" >&2
    return 1
}

take_address() {
    [[ $1 =~ ^[][:alnum:]:[][][:alnum:]_.:-]*$ ]] ||
        refuse "The address is a name or an IP address, such as dice.example or 203.0.113.7:2222." || return
    address=$1
}

take_access() {
    [[ $1 =~ ^(invite|password|open)$ ]] || refuse "Who may enter is one of: invite, password, open." || return
    access=$1
}

take_web() {
    [[ $1 =~ ^(no|http|([[:alnum:]-]+\.)+[[:alpha:]][[:alnum:]-]*)$ ]] ||
        refuse "For browsers, give a domain such as dice.example, or http, or no." || return
    web=$1
    [[ $web != *.* ]] || domain=$web
}

# ask TAKE QUESTION [DEFAULT] repeats the question until the function TAKE accepts the answer.
ask() {
    local answer
    while true; do
        read -r -e -p "$2${3:+ [$3]} " answer || fail "no answer was given, so nothing has changed."
        if "$1" "${answer:-${3:-}}"; then return; fi
    done
}

ask_questions() {
    if [[ ! -e $UNIT_FOLDER/mia.service && ! -e $HOME_FOLDER/mia.toml ]]; then
        if [[ -t 0 ]]; then
            [[ $address ]] || ask take_address "At which name or IP address do friends reach this machine?"
            [[ $access ]] || ask take_access "Who may enter: by invitation, with a password, or anybody? Type invite, password or open." invite
            [[ $web ]] || ask take_web "Can browsers play too? Type a domain that points here, http for a home network, or no." no
        fi
        [[ $address ]] || fail "say where friends reach this machine, such as --address dice.example."
        : "${access:=invite}"
    fi
    while [[ $access == password && -z $password ]]; do
        [[ -t 0 ]] || fail "without a terminal, --access password needs --password-file."
        IFS= read -r -s -p "The password (it is not shown): " password || fail "no password was given."
        say
    done
}
