//! Reaching a provider through a SOCKS proxy on loopback, and going round it.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use super::World;

/// To Ultragit this is a host's name, so a proxy applies to it. To the system it is a short
/// spelling of 127.0.0.1, so nothing is looked up and nothing can leave the machine.
const HOST: &str = "127.0.1";

fn world() -> World {
    let world = World::new();
    let url = world.server.url().replace("127.0.0.1", HOST);
    world.config("ultragit.baseUrl", &url);
    world
}

/// Returns its address, and for each connection the login and the host that were asked for.
fn socks_proxy() -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let (sender, asked) = channel();
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let (request, port) = handshake(&mut client);
            let _ = sender.send(request);
            let server = TcpStream::connect(("127.0.0.1", port)).unwrap();
            relay(&client, &server);
            relay(&server, &client);
        }
    });
    (address, asked)
}

fn handshake(client: &mut TcpStream) -> (String, u16) {
    const WITH_PASSWORD: u8 = 2;
    let take = |mut client: &TcpStream, count: u8| {
        let mut bytes = vec![0; count.into()];
        client.read_exact(&mut bytes).unwrap();
        bytes
    };
    let counted = |client: &TcpStream| take(client, take(client, 1)[0]);
    let text = |client: &TcpStream| String::from_utf8(counted(client)).unwrap();

    assert_eq!(take(client, 1), [5]);
    let mut request = String::new();
    if counted(client).contains(&WITH_PASSWORD) {
        client.write_all(&[5, WITH_PASSWORD]).unwrap();
        assert_eq!(take(client, 1), [1]);
        request = format!("{}:{}@", text(client), text(client));
        client.write_all(&[1, 0]).unwrap();
    } else {
        client.write_all(&[5, 0]).unwrap();
    }
    request += &match take(client, 4)[..] {
        [5, 1, 0, 1] => format!("{:?}", take(client, 4)),
        [5, 1, 0, 3] => text(client),
        ref other => panic!("not a request to connect: {other:?}"),
    };
    let port = u16::from_be_bytes(take(client, 2).try_into().unwrap());
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
    (request, port)
}

fn relay(from: &TcpStream, to: &TcpStream) {
    let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
    thread::spawn(move || {
        let _ = io::copy(&mut from, &mut to);
        to.shutdown(Shutdown::Write)
    });
}

#[test]
fn the_check_and_the_worker_go_through_a_socks_proxy() {
    let (world, (address, asked)) = (world(), socks_proxy());
    world
        .ultragit(&["auth", "check"])
        .env("all_proxy", format!("socks5://{address}"))
        .ok();
    assert_eq!(asked.try_recv().unwrap(), "[127, 0, 0, 1]");

    world.stage_function("pool");
    world
        .git(&["commit", "-qm", "Pool"])
        .env("ALL_PROXY", format!("socks5h://me:p%40ss@{address}"))
        .ok();
    world.rest();
    assert!(world.is_enriched("HEAD"));
    assert_eq!(asked.try_recv().unwrap(), format!("me:p@ss@{HOST}"));
}

#[test]
fn no_proxy_covers_the_hosts_under_a_domain() {
    let (world, (address, asked)) = (world(), socks_proxy());
    for (no_proxy, proxied) in [("other.test, 0.1", 0), ("7.0.1", 1)] {
        world
            .ultragit(&["auth", "check"])
            .env("all_proxy", format!("socks5h://{address}"))
            .env("no_proxy", no_proxy)
            .ok();
        assert_eq!(asked.try_iter().count(), proxied, "{no_proxy}");
    }
}

#[test]
fn a_proxy_that_cannot_be_used_gets_a_clear_error() {
    let world = world();
    let hangs_up = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = hangs_up.local_addr().unwrap();
    thread::spawn(move || hangs_up.incoming().for_each(drop));
    for (scheme, message) in [
        ("gopher", "all_proxy is not the address of a proxy"),
        ("socks5h", "check the proxy"),
    ] {
        world
            .ultragit(&["auth", "check"])
            .env("all_proxy", format!("{scheme}://me:secret@{address}"))
            .fails(1)
            .says(message)
            .never_says("secret");
    }
    assert_eq!(world.server.count(), 0);
}
