"""Nodes in network namespaces of their own, on networks that split, lag, lose packets and change."""

import re
import sys
import time

import pytest

from p2puno.audit import audit_file
from p2puno.ledger.patience import ABSENT_SECONDS

pytestmark = pytest.mark.slow

MULTICAST = "ip daddr 224.0.0.0/4"


def hosts_of(nodes):
    return [node.host for node in nodes]


def test_split_three_and_two_the_three_play_on_and_the_two_learn_that_they_are_out(network, party):
    party.grace_seconds = 10
    party.seat([network.host() for _ in range(5)])
    party.play(3)
    two, three = party[:2], party[2:]
    seen = two[0].public
    network.block(hosts_of(two), hosts_of(three))
    party.allow(1)
    for node in two:
        node.expect("waiting", seats=sorted(other.seat for other in three), paused=True)
    three[0].expect("leave", 2, why="silent")
    party.play(4, three)
    assert all(node.running and node.public == seen for node in two)

    network.heal()

    for node in two:
        assert node.exit_status() == 3
        assert node.told("leave", seat=node.seat, why="silent") and not node.resumable
        assert node.public == three[0].public[: len(node.public)]
        assert audit_file(node.transcript).verdict == "unfinished"
    report = party.finish(three)
    assert {departure.seat for departure in report.departures} == {node.seat for node in two}


def test_split_two_and_two_nobody_plays_on_and_all_finish_afterwards(network, party):
    party.grace_seconds = 8
    party.seat([network.host() for _ in range(4)])
    party.play(3)
    left, right = party[:2], party[2:]
    seen = party[0].public
    network.block(hosts_of(left), hosts_of(right))
    party.allow()
    for near, far in ((left, right), (right, left)):
        for node in near:
            node.expect("waiting", seats=sorted(other.seat for other in far), paused=True)
    # That nothing happens can only be waited out.
    time.sleep(party.grace_seconds + ABSENT_SECONDS)
    assert all(node.running and node.public == seen for node in party)
    network.heal()
    assert party.finish().departures == ()


def round_trip_seconds(near, far):
    """The quickest of some connections that `far` refuses."""
    probe = f"""
import socket, time
for _ in range(3):
    began = time.monotonic()
    socket.socket().connect_ex(("{far.address}", 9))
    print(time.monotonic() - began)
"""
    return min(map(float, near.run(sys.executable, "-c", probe).split()))


def dropped(host):
    return sum(map(int, re.findall(r"packets (\d+)", host.run("nft", "list", "ruleset"))))


def test_a_match_ends_with_100_ms_of_delay_and_5_percent_loss(network, party, program):
    program("vde_switch"), program("wirefilter")
    hosts = [network.host() for _ in range(3)]
    for host in hosts:
        network.delay(host, 50)  # a packet crosses two such links
    assert round_trip_seconds(*hosts[:2]) >= 0.195
    for host in hosts:
        network.drop(host, "numgen random mod 100 < 5")
    party.seat(hosts)
    party.play(10)
    assert party.finish().departures == ()
    assert sum(map(dropped, hosts)) > 0


def test_a_match_ends_with_one_pair_blocked_throughout_and_a_restart_behind_the_block(network, party):
    hosts = [network.host() for _ in range(4)]
    network.block(hosts[1:2], hosts[2:3])
    party.seat(hosts)
    party.play(10)
    party[1].kill()
    party[1].resume()
    assert party.finish().departures == ()
    assert dropped(hosts[1]) > 0 and dropped(hosts[2]) > 0


@pytest.mark.parametrize(
    "segments",
    [[(0,), (0,), (0,)], [(2, 0, 1), (0,), (1,)], [(0,), (1, 0), (2, 0)]],
    ids=["one-bridge", "opener-between-networks", "joiners-with-two-interfaces"],
)
def test_three_nodes_find_the_table_by_its_code_alone_and_play(network, party, segments):
    party.hand_size = 1
    opener, *others = (party.add(network.host(*each)) for each in segments)
    opener.start(*party.hosting(3)).expect("listening")
    for node in others:
        node.start("--join", party.code)
    assert party.finish().departures == ()


def test_with_multicast_blocked_the_message_says_what_to_type(network, party):
    party.hand_size = 1
    opener, joiner = party.add(network.host()), party.add(network.host())
    for node in party:
        network.drop(node.host, MULTICAST)
    address = opener.start(*party.hosting(2)).expect("listening")["address"]
    assert joiner.start("--join", party.code).exit_status() not in (0, 3)
    (message,) = joiner.log
    assert "multicast" in message and "--at" in message
    joiner.start("--join", party.code, "--at", address)
    party.finish()


def test_one_who_comes_back_at_another_address_and_port_is_found_without_multicast(network, party):
    party.seat([network.host() for _ in range(3)])
    for node in party:
        network.drop(node.host, MULTICAST)
    # In the end nobody is where the match began, so each must have stored where the others went.
    for port, node in enumerate(party, 5000):
        node.kill()
        network.move(node.host)
        node.resume("--port", port).expect("deal")
        party.play(2)
    for node in party:
        node.kill()
    for port, node in enumerate(party, 5000):
        assert node.resume().expect("listening")["address"] == f"{node.host.address}:{port}"
    assert party.finish().departures == ()


def test_a_whole_table_that_comes_back_at_other_addresses_finds_itself(network, party):
    party.seat([network.host() for _ in range(3)])
    party.play(2)
    for node in party:
        node.kill()
        network.move(node.host)
    for node in party:
        node.resume("--port", 0)
    assert party.finish().departures == ()


def test_addresses_change_under_running_nodes(network, party):
    party.seat([network.host() for _ in range(2)])
    party.play(2)
    for node in party:
        network.move(node.host)
    assert party.finish().departures == ()
