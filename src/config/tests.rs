use secrecy::ExposeSecret;

use super::*;

const HASH: &str = "$argon2id$v=19$m=19456,t=2,p=1$c29tZXNhbHRzb21lc2FsdA$K13EBUiG7JV+9ZxztmHFTdb7J0WQsnj2V8bZaqyPptE";

fn read(dotenv: &str) -> Result<Config, ConfigError> {
    Config::read(&Source::from_dotenv(dotenv)?)
}

#[test]
fn empty_values_are_unset() {
    let config = read("APP_USERNAME=\nAPP_PASSWORD=''\nBIND_ADDR=\nOLLAMA_HOST=\nAPI_TOKEN=' '").unwrap();
    assert_eq!(config.username, "admin");
    assert_eq!(config.bind_addr.to_string(), "127.0.0.1:27082");
    assert!(matches!(config.password, Password::Generated));
    assert!(config.ollama.is_none() && config.deepseek.is_none() && config.api_token.is_none());
    assert!(config.trusted_proxies.is_empty() && !config.public_simulator);
}

#[test]
fn a_file_saved_by_windows_reads_as_any_other() {
    let config = read("\u{feff}APP_USERNAME=omer\r\nAPP_PASSWORD='a b$c'\r\n").unwrap();
    assert_eq!(config.username, "omer");
    assert!(matches!(config.password, Password::Plain(password) if password.expose_secret() == "a b$c"));
}

#[test]
fn a_hash_needs_single_quotes() {
    assert!(matches!(read(&format!("APP_PASSWORD_HASH='{HASH}'")).unwrap().password, Password::Hash(_)));
    assert!(read(&format!("APP_PASSWORD_HASH={HASH}")).unwrap_err().to_string().contains("single quotes"));
}

#[test]
fn a_bad_setting_is_named_and_its_value_is_not() {
    for (name, value) in [
        ("BIND_ADDR", "hunter2"),
        ("APP_PASSWORD_HASH", "hunter2"),
        ("TRUSTED_PROXIES", "10.0.0.1,hunter2"),
        ("PUBLIC_SIMULATOR", "hunter2"),
        ("PUBLIC_URL", "hunter2.test"),
        ("PUBLIC_URL", "https://lab.test/hunter2"),
        ("PUBLIC_URL", "https://me:hunter2@lab.test"),
        ("DEEPSEEK_BASE_URL", "ftp://hunter2"),
        ("DEEPSEEK_API_KEY", "'hunter2 é'"),
        ("OLLAMA_HOST", "hunter2:port"),
        ("APP_PASSWORD", "hunter2 with spaces"),
        ("APP_PASSWORD", "hunter2's"),
    ] {
        let message = read(&format!("APP_USERNAME=omer\n{name}={value}\n")).unwrap_err().to_string();
        assert!(message.contains(name) && !message.contains("hunter2"), "{message}");
    }
}

#[test]
fn secrets_stay_out_of_debug_output() {
    let config = read("APP_PASSWORD=hunter2\nAPI_TOKEN=hunter2\nSESSION_SECRET=hunter2\nDEEPSEEK_API_KEY=hunter2");
    assert!(!format!("{:?}", config.unwrap()).contains("hunter2"));
}

#[test]
fn proxies_are_addresses_or_ranges() {
    let proxies = read("TRUSTED_PROXIES='192.168.1.5, 172.16.0.0/12,::1'").unwrap().trusted_proxies;
    let proxies: Vec<_> = proxies.iter().map(ToString::to_string).collect();
    assert_eq!(proxies, ["192.168.1.5/32", "172.16.0.0/12", "::1/128"]);
}

#[test]
fn ollama_hosts_read_as_in_ollama() {
    for (host, url) in [
        ("gpu", "http://gpu:11434/"),
        ("gpu:80", "http://gpu/"),
        ("gpu:8080", "http://gpu:8080/"),
        ("http://gpu", "http://gpu/"),
        ("https://gpu/ollama/", "https://gpu/ollama/"),
        ("gpu/ollama", "http://gpu:11434/ollama/"),
        ("0.0.0.0", "http://127.0.0.1:11434/"),
        (":8080", "http://127.0.0.1:8080/"),
        ("::", "http://[::1]:11434/"),
        ("[::]:8080", "http://[::1]:8080/"),
    ] {
        assert_eq!(read(&format!("OLLAMA_HOST='{host}'")).unwrap().ollama.unwrap().base_url.as_str(), url);
    }
}

#[test]
fn the_advice_for_a_password_with_an_apostrophe_works() {
    let advice = read("APP_PASSWORD='it's'").unwrap_err().to_string();
    assert!(advice.contains(r#"double quotes, and there write $, " and \ as \$, \" and \\."#), "{advice}");
    let config = read(r#"APP_PASSWORD="it's \$5 \"or\" \\""#).unwrap();
    assert!(matches!(config.password, Password::Plain(password) if password.expose_secret() == r#"it's $5 "or" \"#));
}

#[test]
fn the_public_address_has_no_slash_at_its_end() {
    assert_eq!(read("PUBLIC_URL=https://Lab.test:8443/").unwrap().public_url.unwrap(), "https://lab.test:8443");
}
