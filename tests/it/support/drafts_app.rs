//! A stand-in for the Drafts app: a store in its shape, an `open` that records each URL, and a thread that acts on them.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use rusqlite::Connection;
use tempfile::TempDir;

use super::{Environment, Server};

const TABLE: &str = "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0;
    CREATE TABLE ZMANAGEDDRAFT (Z_PK INTEGER PRIMARY KEY, ZFLAGGED INTEGER, ZFOLDER INTEGER DEFAULT 0, ZHIDDEN INTEGER,
    ZCREATED_AT TIMESTAMP, ZMODIFIED_AT TIMESTAMP, ZCACHED_TAGS VARCHAR, ZCONTENT VARCHAR, ZTITLE VARCHAR, ZUUID VARCHAR);";

/// It fails once for each line of the file `failures`.
const OPEN: &str = r#"#!/bin/sh
here=${0%/*}
echo "$#" >> "$here/tries"
echo "noise on stdout"
if [ "$(wc -l < "$here/tries")" -le "$(wc -l < "$here/failures")" ]; then echo "no application knows the scheme" >&2; exit 1; fi
printf '%s\n' "$1" >> "$here/urls"
"#;

struct Shared {
    folder: TempDir,
    store: Mutex<Connection>,
    handled: AtomicUsize,
    is_stopped: AtomicBool,
    /// SQL that runs when the next request comes, some time before the app acts on it.
    sync: Mutex<Option<String>>,
}

pub struct App(Arc<Shared>);

impl Shared {
    fn lines(&self, file: &str) -> Vec<String> {
        let text = std::fs::read_to_string(self.folder.path().join(file)).unwrap_or_default();
        text.split_inclusive('\n')
            .filter_map(|line| line.strip_suffix('\n'))
            .map(str::to_owned)
            .collect()
    }

    fn act(&self, url: &str) {
        let (action, query) = url
            .strip_prefix("drafts://x-callback-url/")
            .unwrap()
            .split_once('?')
            .unwrap();
        let values = |wanted: &str| -> Vec<String> {
            let own = query
                .split('&')
                .filter_map(|pair| pair.strip_prefix(wanted)?.strip_prefix('='));
            own.map(|value| {
                percent_encoding::percent_decode_str(value)
                    .decode_utf8()
                    .unwrap()
                    .into_owned()
            })
            .collect()
        };
        if let Some(sync) = self.sync.lock().unwrap().take() {
            self.store.lock().unwrap().execute_batch(&sync).unwrap();
            std::thread::sleep(Duration::from_millis(200));
        }
        let (store, now) = (
            self.store.lock().unwrap(),
            SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64() - 978_307_200.0,
        );
        let set = |content: &str| {
            store.execute(&format!("UPDATE ZMANAGEDDRAFT SET ZCONTENT = {content}, ZMODIFIED_AT = ?3 WHERE ZUUID = ?1"), (&values("uuid")[0], &values("text")[0], now))
        };
        let done = match action {
            "create" => {
                let tags: Vec<String> = values("tag")
                    .iter()
                    .map(|tag| format!("ZZZ{tag}ZZZ"))
                    .collect();
                let columns = "ZUUID, ZCONTENT, ZCACHED_TAGS, ZFOLDER, ZCREATED_AT, ZMODIFIED_AT";
                let row = (
                    &values("text")[0],
                    tags.join(" "),
                    values("folder") == ["archive"],
                    now,
                );
                store.execute(&format!("INSERT INTO ZMANAGEDDRAFT ({columns}) VALUES ('A' || hex(randomblob(16)), ?1, ?2, ?3, ?4, ?4)"), row)
            }
            "append" => set("ZCONTENT || char(10) || ?2"),
            "prepend" => set("?2 || char(10) || ZCONTENT"),
            _ => Ok(0),
        };
        done.unwrap();
    }
}

impl App {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let store = Connection::open(folder.path().join("DraftStore.sqlite")).unwrap();
        store.execute_batch(TABLE).unwrap();
        // A child writes it: a file that this process has had open for writing can be too busy to run.
        let written = std::process::Command::new("sh")
            .args(["-c", r#"printf %s "$1" > open; : > failures"#, "sh", OPEN])
            .current_dir(&folder)
            .status();
        assert!(written.unwrap().success());
        std::fs::set_permissions(folder.path().join("open"), PermissionsExt::from_mode(0o755))
            .unwrap();
        let shared = Arc::new(Shared {
            folder,
            store: store.into(),
            handled: 0.into(),
            is_stopped: false.into(),
            sync: None.into(),
        });
        let app = shared.clone();
        std::thread::spawn(move || {
            while !app.is_stopped.load(Ordering::SeqCst) {
                for url in &app.lines("urls")[app.handled.load(Ordering::SeqCst)..] {
                    app.act(url);
                    app.handled.fetch_add(1, Ordering::SeqCst);
                }
                std::thread::sleep(Duration::from_millis(3));
            }
        });
        App(shared)
    }

    pub fn file(&self) -> PathBuf {
        self.0.folder.path().join("DraftStore.sqlite")
    }

    pub fn environment(&self) -> Environment {
        let path = format!(
            "{}:{}",
            self.0.folder.path().display(),
            std::env::var("PATH").unwrap()
        );
        vec![
            ("PATH", path.into()),
            ("DRAFTAGENT_DRAFTS_DATABASE", self.file().into()),
        ]
    }

    pub fn server(&self) -> Server {
        Server::start_in(self.environment(), &[])
    }

    pub fn store(&self) -> MutexGuard<'_, Connection> {
        self.0.store.lock().unwrap()
    }

    /// `values` has a bracket for each row.
    pub fn insert(&self, columns: &str, values: &str) {
        self.store()
            .execute_batch(&format!(
                "INSERT INTO ZMANAGEDDRAFT (ZUUID, {columns}) VALUES {values}"
            ))
            .unwrap();
    }

    pub fn sync_during_next_request(&self, sql: &str) {
        *self.0.sync.lock().unwrap() = Some(sql.to_owned());
    }

    pub fn fail_first(&self, tries: usize) {
        std::fs::write(self.0.folder.path().join("failures"), "\n".repeat(tries)).unwrap();
    }

    /// How many arguments `open` got, each time.
    pub fn tries(&self) -> Vec<String> {
        self.0.lines("tries")
    }

    /// What was delivered, once the app has acted on all of it.
    pub fn urls(&self) -> Vec<String> {
        let urls = self.0.lines("urls");
        for _ in (0..5000).take_while(|_| self.0.handled.load(Ordering::SeqCst) < urls.len()) {
            std::thread::sleep(Duration::from_millis(2));
        }
        urls.iter()
            .map(|url| url.replace("drafts://x-callback-url/", ""))
            .collect()
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.0.is_stopped.store(true, Ordering::SeqCst);
    }
}
