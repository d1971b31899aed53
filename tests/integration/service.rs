use crate::harness::{Cli, Server};

#[test]
fn the_health_check_needs_no_login() {
    Server::start().guest().get("/healthz").expect(200);
}

#[test]
fn api_failures_are_problem_details() {
    let server = Server::start();
    for (reply, status) in [
        (server.guest().get("/api/v1/openapi.json"), 401),
        (server.guest().get("/api/v1/nothing"), 401),
        (server.api().get("/api/v1/nothing"), 404),
        (server.api().delete("/api/v1/openapi.json"), 405),
    ] {
        assert_eq!(reply.header("content-type"), "application/problem+json");
        assert_eq!(reply.expect(status).json()["status"], status);
    }
}

#[test]
fn an_unknown_page_is_a_page() {
    let reply = Server::start().owner().get("/nothing").expect(404);
    assert!(reply.text.contains("<h1>Not Found</h1>") && reply.text.contains("Log out"));
}

#[test]
fn only_assets_at_the_current_fingerprint_may_be_cached() {
    let server = Server::start();
    let page = server.guest().get("/login").expect(200);
    assert_eq!(page.header("cache-control"), "private, no-store");
    assert!(!page.header("content-security-policy").contains("unsafe"));
    let stylesheet = page.text.split('"').find(|part| part.ends_with("/css/base.css")).unwrap();
    let asset = server.owner().get(stylesheet).expect(200);
    assert!(asset.header("cache-control").starts_with("public") && asset.header("set-cookie").is_empty());
    assert_eq!(server.guest().get("/static/old/css/base.css").expect(404).header("cache-control"), "private, no-store");
}

#[test]
fn a_bad_setting_stops_the_start_and_its_value_is_not_shown() {
    let output = Cli::new(&[]).env("BIND_ADDR", "hunter2").run().expect(2);
    assert!(output.stderr.contains("BIND_ADDR") && !output.stderr.contains("hunter2"));
}

#[test]
fn a_port_in_use_is_a_clear_error() {
    let server = Server::start();
    let output = Cli::new(&["serve"]).env("BIND_ADDR", server.url.trim_start_matches("http://")).run().expect(1);
    assert!(output.stderr.contains("BIND_ADDR") && output.stderr.contains("in use"), "{}", output.stderr);
}

#[test]
fn sigterm_is_a_clean_exit() {
    assert!(Server::start().stop().success());
}

#[test]
fn the_health_command_asks_the_configured_port() {
    let server = Server::start();
    let address = server.url.replace("http://127.0.0.1", "0.0.0.0");
    Cli::new(&["health"]).env("BIND_ADDR", &address).run().expect(0);
    Cli::new(&["health"]).env("BIND_ADDR", "127.0.0.1:0").run().expect(1);
}

#[test]
fn a_second_server_in_the_same_folder_is_refused() {
    let server = Server::start();
    let output = Cli::new(&[]).in_dir(server.dir()).env("BIND_ADDR", "127.0.0.1:0").run().expect(1);
    assert!(output.stderr.contains("A server is running"), "{}", output.stderr);
}
