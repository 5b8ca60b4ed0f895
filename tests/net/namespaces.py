"""Test hosts in network namespaces of their own. Nothing is added to the machine's own network.

    with open_network(require, program) as network:
        a, b = network.host(), network.host()
        a.start([sys.executable, "-m", "p2puno", ...], stdout=subprocess.PIPE)
        network.block([a], [b])

The bridges live in one more namespace, `network.switch`. No host has a route beyond its own segments.
"""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from itertools import count


class Namespace:
    def __init__(self, name):
        self.name = name
        self.addresses = []
        """One for each interface: eth0, eth1..."""
        self.ports = []
        """The other end of each, on a bridge in the switch's namespace."""
        self.processes = []
        subprocess.run(["ip", "netns", "add", name], check=True, capture_output=True)

    @property
    def address(self):
        return self.addresses[0]

    def command(self, arguments):
        """`ip` execs the program, so a signal to the process reaches it."""
        return ["ip", "netns", "exec", self.name, *map(str, arguments)]

    def run(self, *arguments, input=None):
        done = subprocess.run(
            self.command(arguments), input=input, text=True, capture_output=True, timeout=60
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def ip(self, *lines):
        subprocess.run(["ip", "-n", self.name, "-batch", "-"], input="\n".join(lines), text=True, check=True)

    def nft(self, rules):
        self.run("nft", "-f", "-", input=rules)

    def start(self, arguments, env=None, **options):
        """A `Popen` that is killed with the network. It listens everywhere unless `env` says otherwise."""
        surroundings = {key: value for key, value in os.environ.items() if key != "P2PUNO_BIND"}
        self.processes.append(
            subprocess.Popen(self.command(arguments), env=surroundings | (env or {}), **options)
        )
        return self.processes[-1]

    def remove(self):
        for process in self.processes:
            with process:
                process.kill()
        subprocess.run(["ip", "netns", "delete", self.name], check=True)


class Network:
    def __init__(self):
        self._prefix = f"p2puno-{os.getpid()}-{secrets.token_hex(3)}"
        self._numbers = count(1)
        self._segments = set()
        self._hubs = ExitStack()
        self.hosts = []
        self.switch = Namespace(self._prefix)

    def host(self, *segments):
        """It has an interface on each segment, or on 0. Segment S is bridge `lanS`, 10.77.S.0/24."""
        host = Namespace(f"{self._prefix}-{len(self.hosts)}")
        self.hosts.append(host)
        host.ip("link set lo up")
        for segment in segments or (0,):
            self.plug(host, segment)
        return host

    def plug(self, host, segment):
        if segment not in self._segments:
            self._segments.add(segment)
            self.switch.ip(f"link add lan{segment} up type bridge mcast_snooping 0")
        number, device = next(self._numbers), f"eth{len(host.ports)}"
        host.ports.append(f"port{number}")
        host.addresses.append(f"10.77.{segment}.{number}")
        self.switch.ip(
            f"link add port{number} type veth peer name {device} netns {host.name}",
            f"link set port{number} master lan{segment} up",
        )
        host.ip(f"address add {host.addresses[-1]}/24 dev {device}", f"link set {device} up")

    def move(self, host):
        """Give the host's first interface a new address on the same segment, as a new DHCP lease does."""
        old, host.addresses[0] = host.address, f"{host.address.rsplit('.', 1)[0]}.{next(self._numbers)}"
        host.ip(f"address delete {old}/24 dev eth0", f"address add {host.address}/24 dev eth0")

    def delay(self, host, milliseconds):
        """Delay each direction of a host on segment 0. Not every kernel has netem, so it is wirefilter."""
        port, hub = host.ports[0], self._hubs.enter_context(tempfile.TemporaryDirectory()) + "/hub"
        near, far, bridge = f"{port}a", f"{port}b", f"{port}lan"
        self.switch.ip(
            f"link add {bridge} up type bridge mcast_snooping 0",
            f"tuntap add {near} mode tap",
            f"tuntap add {far} mode tap",
            f"link set {port} master {bridge}",
            f"link set {near} master {bridge} up",
            f"link set {far} master lan0 up",
        )
        quiet = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        self.switch.start(["vde_switch", "--hub", "--tap", near, "--sock", hub], **quiet)
        _until(lambda: os.path.exists(f"{hub}/ctl"))
        self.switch.start(["wirefilter", "-v", f"{hub}:tap://{far}", "-d", milliseconds], **quiet)
        _until(lambda: "state disabled" not in self.switch.run("bridge", "link"))

    def drop(self, host, match):
        """Drop what arrives at `host` and fits an nftables match, like `numgen random mod 100 < 5`."""
        host.nft(
            "add table ip faults\n"
            "add chain ip faults arriving { type filter hook input priority 0; }\n"
            f'add rule ip faults arriving iifname != "lo" {match} counter drop\n'
        )

    def block(self, these, those):
        """Let nothing pass between two groups of hosts."""
        for near, far in ((these, those), (those, these)):
            sources = ", ".join(address for host in far for address in host.addresses)
            for host in near:
                self.drop(host, f"ip saddr {{ {sources} }}")

    def heal(self):
        for host in self.hosts:
            host.nft("flush ruleset")

    def remove(self):
        for namespace in (*self.hosts, self.switch):
            namespace.remove()
        self._hubs.close()


def _until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def open_network(require, program):
    """Takes the two fixtures of those names. A test that drops or blocks also calls `program("nft")`."""
    require(sys.platform == "linux" and os.geteuid() == 0, "network namespaces need root on Linux")
    program("ip")
    try:
        network = Network()
    except subprocess.CalledProcessError as error:
        require(False, f"no network namespaces here: {error.stderr.decode()}")
    try:
        yield network
    finally:
        network.remove()
