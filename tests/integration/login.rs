use reqwest::Method;

use crate::harness::{Cli, Client, PASSWORD, Reply, Server};

const PRIVATE: &str = "/api/v1/openapi.json";

fn printed_password(output: &str) -> Option<String> {
    Some(output.split_once("Password: ")?.1.lines().next()?.to_owned())
}

fn cookies(reply: &Reply) -> Vec<&str> {
    reply.headers.get_all("set-cookie").iter().map(|value| value.to_str().unwrap()).collect()
}

fn session_cookie(reply: &Reply) -> String {
    let line = cookies(reply).into_iter().find(|line| line.starts_with("combat_analyzer_session=")).unwrap();
    line.split(';').next().unwrap().to_owned()
}

fn use_up_guesses(client: &Client) {
    for _ in 0..5 {
        client.log_in("admin", "wrong").expect(401);
    }
}

#[test]
fn the_first_start_prints_a_password_once_and_keeps_only_its_hash() {
    let mut server = Server::with(&[("APP_PASSWORD", "")]);
    let password = printed_password(&server.log()).unwrap();
    server.restart();
    assert_eq!(printed_password(&server.log()), None);
    server.guest().log_in("admin", &password).expect(303);
    for file in server.dir().join("data").read_dir().unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(&password));
    }
}

#[test]
fn a_wrong_login_keeps_the_username_as_text_and_does_not_say_which_half_was_wrong() {
    let server = Server::start();
    let guest = server.guest();
    let replies = [guest.log_in("<b>x", PASSWORD), guest.log_in("admin", "wrong"), guest.log_in("admin", "")];
    assert!(replies[0].text.contains("value=\"&#60;b&#62;x\""));
    for reply in replies {
        assert!(reply.expect(401).text.contains("The username or password is wrong."));
    }
    guest.get(PRIVATE).expect(401);
}

#[test]
fn a_login_outlasts_a_restart_but_not_a_new_password() {
    let mut server = Server::start();
    let owner = server.owner();
    server.restart();
    owner.at(&server.url).get(PRIVATE).expect(200);
    server.restart_with(&[("APP_PASSWORD", "another")]);
    owner.at(&server.url).get(PRIVATE).expect(401);
}

#[test]
fn going_back_to_earlier_credentials_revives_no_login() {
    for (name, first) in [("APP_PASSWORD", PASSWORD), ("APP_USERNAME", "admin"), ("SESSION_SECRET", "")] {
        let mut server = Server::start();
        let owner = server.owner();
        server.restart_with(&[(name, "another")]);
        server.restart_with(&[(name, first)]);
        owner.at(&server.url).get(PRIVATE).expect(401);
    }
}

#[test]
fn http_and_https_have_cookies_of_their_own_and_logging_out_ends_both() {
    let server = Server::with(&[("TRUSTED_PROXIES", "127.0.0.1")]);
    let [plain, secure] = ["http", "https"].map(|scheme| {
        let reply = server.guest().header("x-forwarded-proto", scheme).log_in("admin", PASSWORD).expect(303);
        cookies(&reply).iter().map(|line| line.split(';').next().unwrap().to_owned()).collect::<Vec<_>>()
    });
    let name = |cookie: &String| cookie.split('=').next().unwrap().to_owned();
    assert!(plain.iter().all(|one| secure.iter().all(|other| name(one) != name(other))), "{plain:?} {secure:?}");
    let with = |cookies: &[String]| server.guest().header("cookie", &cookies.join("; "));
    assert_eq!([&plain, &secure].map(|it| with(it).get(PRIVATE).status), [200; 2]);
    Reply::of(with(&[plain.clone(), secure.clone()].concat()).request(Method::POST, "/logout")).expect(303);
    assert_eq!([&plain, &secure].map(|it| with(it).get(PRIVATE).status), [401; 2]);
}

#[test]
fn a_session_secret_of_any_length_signs_the_cookie() {
    let mut server = Server::with(&[("SESSION_SECRET", "x")]);
    let owner = server.owner();
    owner.get(PRIVATE).expect(200);
    server.restart_with(&[("SESSION_SECRET", &"y".repeat(500))]);
    owner.at(&server.url).get(PRIVATE).expect(401);
}

#[test]
fn each_login_gets_a_new_id_and_logging_out_ends_it_on_the_server() {
    let server = Server::start();
    let browser = server.guest();
    let first = session_cookie(&browser.log_in("admin", PASSWORD));
    let second = session_cookie(&browser.log_in("admin", PASSWORD));
    let with_cookie = |cookie| server.guest().header("cookie", cookie).get(PRIVATE).status;
    assert_eq!((with_cookie(&first), with_cookie(&second)), (401, 200));
    Reply::of(browser.request(Method::POST, "/logout")).expect(303);
    assert_eq!(with_cookie(&second), 401);
}

#[test]
fn only_the_configured_token_is_accepted() {
    let mut server = Server::with(&[("PUBLIC_SIMULATOR", "true")]);
    server.api().get(PRIVATE).expect(200);
    server.guest().header("authorization", "Bearer wrong").get(PRIVATE).expect(401);
    server.restart_with(&[("API_TOKEN", ""), ("PUBLIC_SIMULATOR", "")]);
    server.api().get(PRIVATE).expect(401);
    server.guest().header("authorization", "Bearer ").get(PRIVATE).expect(401);
}

#[test]
fn cookies_are_secure_exactly_when_the_visitors_side_is_https() {
    let mut server = Server::start();
    let secure = |server: &Server, scheme| {
        let reply = server.guest().header("x-forwarded-proto", scheme).log_in("admin", PASSWORD).expect(303);
        assert!(cookies(&reply).iter().all(|cookie| cookie.contains("HttpOnly") && cookie.contains("SameSite")));
        cookies(&reply).iter().map(|cookie| cookie.contains("; Secure")).collect::<Vec<_>>()
    };
    assert_eq!(secure(&server, "https"), [false, false], "an untrusted peer was believed");
    server.restart_with(&[("TRUSTED_PROXIES", "127.0.0.0/8")]);
    assert_eq!((secure(&server, "https"), secure(&server, "http")), (vec![true, true], vec![false, false]));
}

#[test]
fn one_visitors_guesses_do_not_lock_another_out() {
    let server = Server::with(&[("TRUSTED_PROXIES", "127.0.0.1")]);
    let from = |addresses| server.guest().header("x-forwarded-for", addresses);
    use_up_guesses(&from("192.0.2.1"));
    let refusal = from("192.0.2.77, 192.0.2.1").log_in("admin", PASSWORD).expect(429);
    assert!(refusal.header("retry-after").parse::<u32>().unwrap() > 0);
    from("192.0.2.2").log_in("admin", PASSWORD).expect(303);
}

#[test]
fn behind_an_untrusted_proxy_a_known_browser_still_gets_in() {
    let server = Server::start();
    let owner = server.owner();
    Reply::of(owner.request(Method::POST, "/logout")).expect(303);
    use_up_guesses(&server.guest());
    server.guest().header("x-forwarded-for", "192.0.2.1").log_in("admin", PASSWORD).expect(429);
    server.guest().header("cookie", "combat_analyzer_browser=unsigned").log_in("admin", PASSWORD).expect(429);
    owner.log_in("admin", PASSWORD).expect(303);
}

#[test]
fn another_site_cannot_log_a_browser_in_or_out() {
    let server = Server::start();
    let owner = server.owner();
    let other_site = owner.header("origin", "http://other.test");
    other_site.log_in("admin", PASSWORD).expect(403);
    Reply::of(other_site.request(Method::POST, "/logout")).expect(403);
    owner.get(PRIVATE).expect(200);
}

#[test]
fn resetting_the_password_works_at_once_and_ends_every_login() {
    let server = Server::with(&[("APP_PASSWORD", "")]);
    let (browser, old) = (server.guest(), printed_password(&server.log()).unwrap());
    browser.log_in("admin", &old).expect(303);
    let new = printed_password(&Cli::new(&["reset-password"]).in_dir(server.dir()).run().expect(0).stdout).unwrap();
    browser.get(PRIVATE).expect(401);
    browser.log_in("admin", &old).expect(401);
    browser.log_in("admin", &new).expect(303);
}

#[test]
fn resetting_refuses_when_it_would_have_no_effect() {
    assert!(Cli::new(&["reset-password"]).env("APP_PASSWORD", "x").run().expect(2).stderr.contains("APP_PASSWORD"));
    assert!(Cli::new(&["reset-password"]).run().expect(1).stderr.contains("APP_DIR"));
}

#[test]
fn a_printed_hash_works_from_a_dotenv_file() {
    let hash = Cli::new(&["hash-password"]).stdin("open sesame\n").run().expect(0).stdout;
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join(".env"), format!("APP_USERNAME=omer\nAPP_PASSWORD_HASH='{}'\n", hash.trim()))
        .unwrap();
    let server = Server::in_dir(dir, &[("APP_PASSWORD", "")]);
    server.guest().log_in("admin", "open sesame").expect(401);
    server.guest().log_in("omer", "open sesame").expect(303);
}

#[cfg(target_os = "linux")]
#[test]
fn a_flood_of_logins_is_hashed_one_at_a_time_and_the_memory_is_given_back() {
    let server = Server::with(&[("TRUSTED_PROXIES", "127.0.0.1")]);
    let (idle_before, peak_before) = (server.memory_mib("RssAnon"), server.memory_mib("VmHWM"));
    std::thread::scope(|scope| {
        for number in 0..100 {
            let visitor = server.guest().header("x-forwarded-for", &format!("192.0.2.{number}"));
            scope.spawn(move || {
                let reply = visitor.log_in("admin", "wrong");
                assert!(reply.status == 401 || reply.status == 503 && !reply.header("retry-after").is_empty());
            });
        }
    });
    // Each hash takes 19 MiB, and the start has made one already.
    assert!(server.memory_mib("VmHWM") < peak_before + 38);
    assert!(server.memory_mib("RssAnon") < idle_before + 19);
    server.owner();
}
