//! The studio's server: who may reach it, and what it tells the page. The page has tests of its own.

mod builder;
mod building;
mod changes;
mod client;
mod data;
mod files;
mod generated;
mod host;

use crate::folder::{Folder, repository};
use client::Studio;

const FERRY: &str = "examples/ferry/ferry.actor";

#[test]
fn the_generated_files_of_the_page_have_not_drifted() {
    for (path, generated) in ease_studio::generated_files() {
        let file = repository().join("studio/page/src").join(path);
        if std::env::var_os("EASE_UPDATE").is_some() {
            std::fs::write(&file, &generated).unwrap();
        }
        assert!(
            std::fs::read_to_string(file).unwrap().lines().eq(generated.lines()),
            "{path} is out of date: run this test with EASE_UPDATE=1, and then build the page"
        );
    }
}

#[test]
fn only_its_own_page_with_the_token_gets_through() {
    let folder = Folder::with_examples();
    let studio = Studio::start(&folder, &format!("studio {FERRY}"));
    let Studio { host, token, .. } = &studio;
    let port = host.strip_prefix("127.0.0.1:").unwrap();
    let (own, page, api) =
        (format!("Host: {host}"), format!("GET /{token}/"), format!("POST /{token}/api"));
    let cases: [(&str, &str, u16); 10] = [
        (&page, &own, 200),
        (&page, &format!("Host: localhost:{port}"), 200),
        (&api, &format!("{own}\r\nOrigin: http://{host}"), 200),
        ("GET /", &own, 403),
        (&format!("POST /{}/api", "0".repeat(token.len())), &own, 403),
        (&page, &format!("Host: elsewhere.example:{port}"), 403),
        (&api, &format!("{own}\r\nOrigin: http://elsewhere.example"), 403),
        (&api, &format!("{own}\r\nOrigin: null"), 403),
        (&format!("{page}{FERRY}"), &own, 404),
        (&format!("{page}../{FERRY}"), &own, 404),
    ];
    for (request, headers, status) in cases {
        assert_eq!(
            studio.send(request, headers, r#"{"ask": "pause"}"#).0,
            status,
            "{request} {headers}"
        );
    }
    assert_ne!(Studio::start(&folder, &format!("studio {FERRY}")).token, *token);
}
