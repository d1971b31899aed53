//! `health`: the container's health check, in an image that has no curl.

use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream};
use std::time::Duration;

use super::Failure;
use crate::config::Config;
use crate::store::{self, StoreError};

const PATIENCE: Duration = Duration::from_secs(5);

pub fn run() -> Result<(), Failure> {
    let config = Config::load()?;
    // Any other failure may only mean that this is not the server's folder or user.
    if let Err(error @ (StoreError::Damaged | StoreError::Emptied)) = store::glance(&config.app_dir) {
        return Err(error.into());
    }
    let mut address = config.bind_addr;
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    match status_line(address) {
        Ok(line) if line.ends_with(b" 200") => Ok(()),
        Ok(_) => Err(Failure::Failed("The server answered, but not with 200.".into())),
        Err(error) => Err(Failure::Failed(format!("The server did not answer: {error}."))),
    }
}

fn status_line(address: SocketAddr) -> io::Result<[u8; 12]> {
    let mut stream = TcpStream::connect_timeout(&address, PATIENCE)?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(b"GET /healthz HTTP/1.0\r\n\r\n")?;
    let mut line = [0; "HTTP/1.0 200".len()];
    stream.read_exact(&mut line)?;
    Ok(line)
}
