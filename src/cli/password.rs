//! `reset-password` and `hash-password`.

use std::io::{self, IsTerminal, Write};

use super::Failure;
use crate::app::login;
use crate::config::{Config, Password};
use crate::store::{Store, random_id};

pub fn reset() -> Result<(), Failure> {
    let config = Config::load()?;
    let setting = match config.password {
        Password::Plain(_) => "APP_PASSWORD",
        Password::Hash(_) => "APP_PASSWORD_HASH",
        Password::Generated => {
            let password = login::reset_password(&Store::open_existing(&config.app_dir)?)?;
            return Ok(print_credentials(&config.username, &password)?);
        }
    };
    Err(Failure::Input(format!("The password comes from the setting {setting}. Change that, and restart the server.")))
}

pub fn hash() -> Result<(), Failure> {
    if io::stdin().is_terminal() {
        eprint!("Password (it will show as you type): ");
    }
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let password = line.trim_end_matches(['\r', '\n']);
    if password.is_empty() {
        return Err(Failure::Input("The password is empty. Type one, or pipe it in.".into()));
    }
    Ok(writeln!(io::stdout(), "{}", login::password::hash(password, &random_id())?)?)
}

pub(super) fn print_credentials(username: &str, password: &str) -> io::Result<()> {
    writeln!(
        io::stdout(),
        "\n  Username: {username}\n  Password: {password}\n\n\
         This is shown only once. `combat-analyzer reset-password` makes another.\n"
    )
}
