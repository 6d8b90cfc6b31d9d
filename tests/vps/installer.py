"""deploy/install under real systemd. It needs root, so only `make test-vps` runs it."""

import json
import re
import ssl

import aiohttp

from tests.support import programs
from tests.support.duel import Duel
from tests.support.servers import LOOPBACK, ROOT, asyncssh, new_key
from tests.support.terminals import ProgramTerminal

INSTALL = "/root/new/deploy/install"
DOMAIN = "dice.localhost"  # for such a name, Caddy makes the certificate itself
AUTHORITY = "/var/lib/caddy/.local/share/caddy/pki/authorities/local/root.crt"
SETTINGS = "/var/lib/mia/mia.toml"
HOST_KEY = "sha256sum /var/lib/mia/keys/ssh_host_ed25519_key"
SERVER_PID = "systemctl show --value --property=MainPID mia"
SSHD = "systemctl show --property=MainPID ssh; find /etc/ssh -type f | sort | xargs cat | sha256sum"
INVITED = "Who may enter: those whom you invite"
STEPS = re.search(
    r"roll_back_on_failure\n(.*?)keep_changes", (ROOT / "deploy/install").read_text(), re.DOTALL
)
STEPS = [line.strip() for line in STEPS[1].strip().splitlines()]


def recipe(containing):
    """The block of commands in the hosting page that has these words."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.DOTALL)
    (block,) = (block for block in blocks if containing in block)
    return block


async def test_the_life_of_a_server_on_a_bare_machine(boot):
    machine, key = await boot(), new_key()
    invitation = await install_by_answering_questions(machine)
    await browsers_come_through_caddy_alone(machine)
    await only_the_invited_play(machine, invitation, key)
    await wrong_settings_are_never_used(machine)
    await systemd_brings_the_server_back(machine)
    await a_reboot_keeps_everything(machine, key)
    await nightly_backups_are_kept_for_two_weeks(machine)
    await the_server_moves_to_a_new_machine(machine, key)
    await a_dead_link_is_no_success(machine)
    await uninstalling_keeps_the_home(machine)


async def test_no_failure_leaves_a_server_open(boot):
    machine = await boot()
    await a_taken_web_port_is_noticed_first(machine)
    await each_step_of_a_first_install_fails(machine)
    await a_taken_port_is_worked_around(machine)
    await each_step_of_a_change_fails(machine)
    await a_lost_file_opens_nothing(machine)
    await a_caddy_that_ran_before_keeps_running(machine)


async def test_the_last_release_is_upgraded_in_mid_game(boot):
    machine = await boot("0.2.0")
    await machine.shell(f"old/deploy/install --address dice.example --access open --web {DOMAIN}")
    await trust_caddy(machine)
    duel = await start_a_game(machine)
    await a_failed_upgrade_leaves_the_old_database(machine, duel)
    await the_game_goes_on_after_the_upgrade(machine, duel)
    await browsers_come_through_caddy_alone(machine)
    await flags_change_who_may_enter(machine)
    await mia_moves_to_port_22(machine)


async def test_the_first_release_which_was_installed_by_hand_is_upgraded_in_mid_game(boot, start_server):
    machine = await boot("0.1.0")
    await install_the_first_release(machine)
    duel = await start_a_game(machine)
    await a_failed_upgrade_leaves_the_old_database(machine, duel)
    await the_game_goes_on_after_the_upgrade(machine, duel)
    await machine.shell(f"{INSTALL} --uninstall")
    await a_laptop_borrows_the_port(machine, await start_server())


async def install_by_answering_questions(machine):
    sshd = await machine.shell(SSHD)
    await machine.shell("! command -v python3")
    assert "--address" in await machine.shell(f"sh {INSTALL}", status=1)
    terminal = ProgramTerminal((200, 60))
    await terminal.start(machine.as_root(INSTALL), programs.environment(machine.scratch))
    for question, answer in [
        ("do friends reach", "my server"),
        ("The address is a name", "dice.example"),
        ("Who may enter", ""),
        ("Can browsers", DOMAIN),
    ]:
        await terminal.until(question)
        terminal.type(answer + "\r")
    status = await terminal.exit_status()
    await terminal.close()
    print(terminal.text.strip())
    assert status == 3
    for words in ("2222, 80 and 443", INVITED, "name dice.example is not known", "not trust its certificate"):
        assert words in terminal.text
    assert f"https://{DOMAIN}/t/kitchen" in terminal.text
    assert await machine.shell(f"stat -c '%U %a' {SETTINGS}") == "mia 600"
    assert await machine.shell(SSHD) == sshd
    assert json.loads(await machine.shell("mia check --json"))["player_invitations"] > 0
    await trust_caddy(machine)
    return re.search(r"ssh -p 2222 (\+kitchen\+\S+)@dice\.example", terminal.text)[1]


async def trust_caddy(machine):
    await machine.until(f"cp {AUTHORITY} /usr/local/share/ca-certificates/")
    await machine.shell("update-ca-certificates")


async def browsers_come_through_caddy_alone(machine):
    assert f"https://{DOMAIN} works" in await machine.shell("mia-admin health --link")
    await the_page_loads(machine)
    await machine.shell(": <>/dev/tcp/127.0.0.2/2222; ! : <>/dev/tcp/127.0.0.2/8080")
    assert json.loads(await machine.shell("mia check --json"))["proxies"] == []


async def the_page_loads(machine):
    authority = ssl.create_default_context(cadata=await machine.shell(f"cat {AUTHORITY}"))
    async with aiohttp.ClientSession(f"https://{LOOPBACK}", headers={"Host": DOMAIN}) as web:
        response = await web.get("/t/kitchen", ssl=authority, server_hostname=DOMAIN)
        assert response.status == 200 and "Content-Security-Policy" in response.headers


async def is_refused(machine, **credentials):
    try:
        return (await machine.run("eve", "tables", **credentials)).exit_status != 0
    except asyncssh.PermissionDenied:
        return True


async def only_the_invited_play(machine, invitation, key):
    assert await is_refused(machine, key=key)
    duel = Duel(machine, key)
    await duel.sit_down(invitation, invitation)
    await duel.start()
    await duel.play_to_the_end()
    assert not await is_refused(machine, key=key)
    assert await is_refused(machine, key=new_key())


async def wrong_settings_are_never_used(machine):
    pid = await machine.shell(SERVER_PID)
    await machine.shell(f"""echo 'motd = "Bring dice"' >>{SETTINGS}; systemctl reload mia""")
    await machine.shell(f"""echo 'motd = "Twice"' >>{SETTINGS}; systemctl reload mia""", status=1)
    assert "mia.toml" in await machine.shell(INSTALL, status=1)
    guest = json.loads(await machine.shell("mia-admin invite --table porch --json"))["login"]
    await (await machine.terminal(f"dan{guest}", term=None)).until("Bring dice")
    await machine.shell(f"sed -i '$d' {SETTINGS}")
    assert "Permission denied" in await machine.shell(f"chown root {SETTINGS}; mia check", status=1)
    await machine.shell(f"chown mia {SETTINGS}")
    assert await machine.shell(SERVER_PID) == pid


async def systemd_brings_the_server_back(machine):
    quick = "/run/systemd/system/mia.service.d/quick.conf"
    await machine.shell(
        f"printf '[Service]\\nWatchdogSec=6\\nRestartSec=0\\n' | install -D -m 644 /dev/stdin {quick};"
        "systemctl daemon-reload; systemctl restart mia"
    )
    for signal in ("HUP", "STOP"):
        pid = await machine.shell(SERVER_PID)
        await machine.shell(f"kill -{signal} {pid}")
        await machine.until(f"[ $({SERVER_PID}) != {pid} ] && systemctl is-active mia")
    await machine.shell("journalctl -u mia | grep 'Watchdog timeout'")


async def a_reboot_keeps_everything(machine, key):
    host_key = await machine.shell(HOST_KEY)
    await machine.power_off()
    await machine.boot()
    await machine.until("systemctl is-active mia && systemctl is-active caddy")
    await machine.shell("mia-admin health; systemctl is-active mia-backup.timer")
    assert await machine.shell(HOST_KEY) == host_key
    assert not await is_refused(machine, key=key)


async def nightly_backups_are_kept_for_two_weeks(machine):
    await machine.shell("cd /var/backups/mia; rm -f *; touch -d '15 days ago' mia.db.backup-old notes")
    await machine.shell("systemctl start mia-backup")
    (backup,) = (await machine.shell("cd /var/backups/mia; test -f notes; ls mia.db.backup-*")).split()
    assert backup != "mia.db.backup-old"


async def the_server_moves_to_a_new_machine(machine, key):
    """The same machine stands in for the new one, with a new home."""
    files = f"{HOST_KEY} {SETTINGS}"
    before = await machine.shell(files)
    await machine.shell("systemctl disable --now mia; mia-admin backup /root/moving.bak; rm -r /var/lib/mia")
    await machine.shell(f"{INSTALL} --address dice.example --web {DOMAIN}")
    assert await is_refused(machine, key=key)
    restore = re.sub(r"\S+backup-TIME", "/root/moving.bak", recipe("systemctl start mia"))
    assert INVITED in await machine.shell(restore + "mia-admin health --link")
    assert await machine.shell(files) == before
    assert not await is_refused(machine, key=key)
    assert await is_refused(machine, key=new_key())


async def a_dead_link_is_no_success(machine):
    output = await machine.shell(f"{INSTALL} --web typo.example", status=3)
    assert "the name typo.example is not known" in output
    assert f"--web typo.example,{DOMAIN}" in output
    await machine.shell(f"{INSTALL} --web mäxchen.localhost,{DOMAIN}")
    output = await machine.shell(f"{INSTALL} --web-port 8081")
    await the_page_loads(machine)
    assert "https://xn--mxchen-bua.localhost/t/kitchen" in output and "does not work" not in output


async def uninstalling_keeps_the_home(machine):
    for _ in range(2):
        await machine.shell(f"{INSTALL} --uninstall")
    left = await machine.shell(
        "find /opt /etc /usr/local /var/lib /var/backups -maxdepth 4 -name 'mia*' -prune"
    )
    assert set(left.split()) == {"/var/lib/mia", "/var/backups/mia"}
    await machine.shell(f"{HOST_KEY} /var/lib/mia/mia.db")
    await caddy_is_off(machine)
    await machine.shell("grep mia /etc/caddy/Caddyfile", status=1)
    await machine.shell("systemctl is-active mia", status=3)


async def caddy_is_off(machine):
    assert (await machine.attempt("systemctl is-enabled caddy"))[0] != 0
    assert (await machine.attempt("systemctl is-active caddy"))[0] != 0


async def occupy(machine, port):
    """Returns the command that frees the port again."""
    await machine.shell(f"systemd-run --unit=other-{port} /usr/sbin/sshd -D -p {port}")
    await machine.until(f": <>/dev/tcp/{LOOPBACK}/{port}")
    return f"systemctl stop other-{port}"


async def a_taken_web_port_is_noticed_first(machine):
    free = await occupy(machine, 80)
    assert "nginx" in await machine.shell(f"{INSTALL} --address dice.example --web {DOMAIN}", status=1)
    await machine.shell(f"{free}; ! command -v caddy")


async def failing_after(machine, step, how, flags):
    await machine.shell(
        f"rm -rf bad; cp -a new bad; sed -i 's/^    {step}$/&; {how}/' bad/deploy/install;"
        "! cmp -s new/deploy/install bad/deploy/install"
    )
    status, output = await machine.attempt(f"bad/deploy/install {flags}")
    print(f"# {step}; {how}\n{output}")
    assert status != 0
    return output


async def each_step_of_a_first_install_fails(machine):
    for step in STEPS:
        output = await failing_after(machine, step, "false", f"--address dice.example --web {DOMAIN}")
        assert "nobody can enter" in output
        assert not await machine.shell(
            "find /etc/systemd /usr/local /var/lib/mia* -name 'mia[.-]*' ! -name 'mia.[dl]*' 2>/dev/null || :"
        )
        await caddy_is_off(machine)


async def a_taken_port_is_worked_around(machine):
    await occupy(machine, 2222)
    output = await machine.shell(f"{INSTALL} --address dice.example --access invite", status=1)
    assert "--port" in output and "nobody can enter" in output
    await machine.shell(f"echo 'port = 2223' >{SETTINGS}")
    await failing_after(machine, "start_new_server", "kill -KILL $$", "")
    machine.port = 2223
    assert await is_refused(machine)
    assert INVITED in await machine.shell(INSTALL)
    assert "ssh -p 2224 NAME@dice.example" in await machine.shell(
        f"{INSTALL} --port 2224 --address dice.example"
    )
    machine.port = 2224
    assert await is_refused(machine)


async def each_step_of_a_change_fails(machine):
    files = f"sha256sum {SETTINGS} /etc/caddy/* /etc/systemd/system/mia.service"
    before = await machine.shell(files)
    for number, step in enumerate(STEPS[STEPS.index("write_settings") :]):
        how = ("false", "kill -TERM $$", "kill -HUP $$")[number % 3]
        assert INVITED in await failing_after(machine, step, how, f"--access open --web {DOMAIN}")
        assert await is_refused(machine)
        assert await machine.shell(files) == before
        await caddy_is_off(machine)


async def a_lost_file_opens_nothing(machine):
    await machine.shell(f"rm {SETTINGS}; systemctl reload mia", status=1)
    assert "Choose with --access" in await machine.shell(INSTALL, status=1)
    assert await is_refused(machine)
    assert "Who may enter: anybody" in await machine.shell(f"{INSTALL} --access open --port 2224")
    await machine.shell(
        f"echo 'web_port = 8080' >>{SETTINGS}; systemctl reload mia; : <>/dev/tcp/{LOOPBACK}/8080"
    )
    assert not await is_refused(machine)


async def a_caddy_that_ran_before_keeps_running(machine):
    await machine.shell("systemctl enable --now caddy")
    await machine.shell(f"{INSTALL} --web typo.example", status=3)
    await machine.shell(f"{INSTALL} --uninstall; systemctl is-active caddy; systemctl is-enabled caddy")


async def a_laptop_borrows_the_port(machine, laptop):
    await machine.shell(
        "mkdir -p .ssh; ssh-keygen -q -N '' -t ed25519 -f .ssh/id_ed25519; cp .ssh/*.pub .ssh/authorized_keys"
    )
    await machine.shell("echo 'GatewayPorts clientspecified' >>/etc/ssh/sshd_config; systemctl restart ssh")
    forward = re.search(r"-R '(.*):2222'", recipe("ssh -N -R"))[1]
    tunnel = ProgramTerminal((80, 24))
    await tunnel.start(
        machine.as_root(
            "ssh", "-oStrictHostKeyChecking=no", "-N", "-R", f"{forward}:{laptop.port}", LOOPBACK
        ),
        programs.environment(machine.scratch),
    )
    await machine.until("ssh-keyscan -p 2222 localhost")
    await (await machine.api("ana")).ask("join", table="laptop")
    assert laptop.host.lobby.find("laptop")
    await tunnel.close()


async def install_the_first_release(machine):
    """As its hosting page said."""
    await machine.shell("""
        apt-get -qq update; apt-get -qq install --no-install-recommends python3-venv >/dev/null
        cd old
        python3 -m venv /opt/mia
        /opt/mia/bin/pip install -q -c constraints.txt .
        useradd --system --user-group --home-dir /var/lib/mia --shell /usr/sbin/nologin mia
        install -m 644 deploy/mia.service /etc/systemd/system/
        install deploy/mia-admin /usr/local/sbin/
        systemctl enable --now mia
    """)
    await machine.until("test -S /var/lib/mia/admin.sock; mia-admin tables")
    await machine.shell(
        "install -D -m 644 /dev/stdin /etc/systemd/system/mia.service.d/override.conf <<'END'\n"
        '[Service]\nEnvironment="MIA_TRUSTED=127.0.0.1, [::1]"\nEND\nsystemctl daemon-reload'
    )


async def start_a_game(machine):
    duel = Duel(machine)
    await duel.sit_down()
    await duel.start()
    for _ in range(3):
        await duel.take_turn()
    return duel


async def a_failed_upgrade_leaves_the_old_database(machine, duel):
    """The new version has started, and so has upgraded the database."""
    files = f"sha256sum /etc/systemd/system/mia.service /opt/mia/bin/mia; cat {SETTINGS} || :"
    position, before = duel.position, await machine.shell(files)
    output = await failing_after(machine, "start_new_server", "false", "")
    assert "the earlier version is running again" in output
    assert await machine.shell(files) == before
    await duel.come_back()
    assert duel.position == position


async def the_game_goes_on_after_the_upgrade(machine, duel):
    for _ in range(2):
        await duel.take_turn()
    position, host_key = duel.position, await machine.shell(HOST_KEY)
    assert "Who may enter: anybody" in await machine.shell(INSTALL)
    assert "upgrade" in (await duel.watcher.until(type="announcement"))["text"]
    await machine.shell("cmp /opt/mia/lib/*/site-packages/server/host.py new/server/host.py")
    assert await machine.shell(HOST_KEY) == host_key
    assert await machine.shell("echo /opt/mia-releases/*") == await machine.shell("readlink /opt/mia")
    await duel.come_back()
    assert duel.position == position
    await duel.play_to_the_end()


async def flags_change_who_may_enter(machine):
    assert "cannot enter: ana, ben" in await machine.shell(f"{INSTALL} --access invite")
    password = 'three "blind" $dice'
    output = await machine.shell(
        f"echo '{password}' | {INSTALL} --address dice.example --password-file /dev/stdin --web http"
    )
    assert "Building" not in output
    assert "http://dice.example:8080/t/kitchen" in output
    await caddy_is_off(machine)
    assert await is_refused(machine, password="wrong")
    assert not await is_refused(machine, password=password)


async def mia_moves_to_port_22(machine):
    move = recipe("Port 2200") + recipe("port-22.conf").replace("deploy/", "/root/new/deploy/")
    output = await machine.shell(f"{move}{INSTALL}; ssh-keyscan -t ed25519 -T 60 -p 2200 localhost")
    assert "ports: 22 and 8080" in output
