//! Logins, kept in the database so that a restart logs nobody out.
//!
//! One that the disk will not take is kept in memory, since the owner has to get in to make room.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use rusqlite::{Connection, OptionalExtension, params};
use tower_sessions::session::{Id, Record};
use tower_sessions::session_store::{Error, Result as SessionResult, SessionStore};

use super::{Store, StoreError};
use crate::jobs::lock;

pub fn delete_all(db: &Connection) -> Result<(), StoreError> {
    db.execute("DELETE FROM sessions", [])?;
    Ok(())
}

#[derive(Clone)]
pub struct Sessions {
    store: Store,
    unsaved: Arc<Mutex<HashMap<Id, Record>>>,
}

impl std::fmt::Debug for Sessions {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Sessions")
    }
}

impl Sessions {
    pub fn new(store: Store) -> Self {
        Self { store, unsaved: Arc::default() }
    }

    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T, StoreError> + Send + 'static,
    ) -> SessionResult<T> {
        let store = self.store.clone();
        let result = tokio::task::spawn_blocking(move || work(&store)).await;
        result.map_err(|error| Error::Backend(error.to_string()))?.map_err(|error| Error::Backend(error.to_string()))
    }
}

#[async_trait]
impl SessionStore for Sessions {
    /// An id is 128 random bits, so a new one meets no other.
    async fn create(&self, record: &mut Record) -> SessionResult<()> {
        self.save(record).await
    }

    async fn save(&self, record: &Record) -> SessionResult<()> {
        let (record, unsaved) = (record.clone(), Arc::clone(&self.unsaved));
        self.blocking(move |store| match store.write(|db| save(db, &record)) {
            Err(error) if error.is_of_the_disk() => {
                tracing::warn!(%error, "a login will last only until the server stops");
                lock(&unsaved).insert(record.id, record);
                Ok(())
            }
            saved => saved,
        })
        .await
    }

    async fn load(&self, id: &Id) -> SessionResult<Option<Record>> {
        let (id, unsaved) = (*id, lock(&self.unsaved).get(id).cloned());
        match unsaved {
            Some(record) => Ok((record.expiry_date > time::OffsetDateTime::now_utc()).then_some(record)),
            None => self.blocking(move |store| store.read(|db| load(db, id))).await,
        }
    }

    async fn delete(&self, id: &Id) -> SessionResult<()> {
        let id = *id;
        lock(&self.unsaved).remove(&id);
        self.blocking(move |store| match store.read(|db| load(db, id))? {
            Some(_) => store.write_urgently(|db| delete(db, id)),
            None => Ok(()),
        })
        .await
    }
}

fn save(db: &Connection, record: &Record) -> Result<(), StoreError> {
    db.execute("DELETE FROM sessions WHERE expires_at <= unixepoch()", [])?;
    db.execute(
        "INSERT OR REPLACE INTO sessions (id, data, expires_at) VALUES (?1, ?2, ?3)",
        params![record.id.to_string(), serde_json::to_string(&record.data)?, record.expiry_date.unix_timestamp()],
    )?;
    Ok(())
}

fn load(db: &Connection, id: Id) -> Result<Option<Record>, StoreError> {
    let sql = "SELECT data, expires_at FROM sessions WHERE id = ?1 AND expires_at > unixepoch()";
    let row: Option<(String, i64)> =
        db.prepare_cached(sql)?.query_row([id.to_string()], |row| row.try_into()).optional()?;
    let Some((data, expires_at)) = row else { return Ok(None) };
    let data = serde_json::from_str(&data)?;
    Ok(time::OffsetDateTime::from_unix_timestamp(expires_at).ok().map(|expiry_date| Record { id, data, expiry_date }))
}

fn delete(db: &Connection, id: Id) -> Result<(), StoreError> {
    db.execute("DELETE FROM sessions WHERE id = ?1", [id.to_string()])?;
    Ok(())
}
