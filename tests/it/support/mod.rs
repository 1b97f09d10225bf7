//! A server process on a folder of its own.

pub mod docx;
#[cfg(all(unix, feature = "drafts"))]
pub mod drafts_app;
pub mod metafile;
pub mod oracle;
pub mod painted;
pub mod random;

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};
use tempfile::TempDir;

pub use docx::{Docx, del, ins, p, r, table};

/// Set `TEST_BINARY` to test another build.
pub fn binary() -> PathBuf {
    std::env::var_os("TEST_BINARY")
        .map_or(env!("CARGO_BIN_EXE_draftagent-mcp").into(), PathBuf::from)
}

pub fn command() -> Command {
    let mut command = Command::new(binary());
    // With a home of its own, no test can reach the Drafts app of whoever runs it.
    command
        .env_clear()
        .env("HOME", env!("CARGO_TARGET_TMPDIR"))
        .env("SOURCE_DATE_EPOCH", "1700000000");
    command
}

pub type Environment = Vec<(&'static str, std::ffi::OsString)>;

pub struct Server {
    folder: TempDir,
    options: Vec<String>,
    environment: Environment,
    process: Child,
    replies: BufReader<ChildStdout>,
}

fn spawn(
    folder: &TempDir,
    options: &[String],
    environment: &Environment,
) -> (Child, BufReader<ChildStdout>) {
    let mut command = command();
    command
        .env("PATH", std::env::var_os("PATH").unwrap_or_default())
        .envs(environment.clone())
        .arg("--documents")
        .arg(folder.path())
        .args(options);
    let mut process = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let replies = BufReader::new(process.stdout.take().unwrap());
    (process, replies)
}

impl Server {
    pub fn start(options: &[&str]) -> Self {
        Server::start_in(Environment::new(), options)
    }

    pub fn start_in(environment: Environment, options: &[&str]) -> Self {
        let (folder, options) = (
            TempDir::new().unwrap(),
            options
                .iter()
                .map(|option| option.to_string())
                .collect::<Vec<_>>(),
        );
        let (process, replies) = spawn(&folder, &options, &environment);
        Server {
            folder,
            options,
            environment,
            process,
            replies,
        }
    }

    /// With `docx` as `in.docx`.
    pub fn with(docx: Docx) -> Self {
        let server = Server::start(&[]);
        server.put("in.docx", &docx.bytes());
        server
    }

    pub fn with_body(body: &str) -> Self {
        Server::with(Docx::new(body))
    }

    pub fn restart(&mut self) {
        self.stop();
        (self.process, self.replies) = spawn(&self.folder, &self.options, &self.environment);
    }

    fn stop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn put(&self, name: &str, bytes: &[u8]) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn part(&self, file: &str, part: &str) -> String {
        docx::parts(&self.bytes(file))
            .remove(part)
            .unwrap_or_else(|| panic!("{file} has no {part}"))
    }

    /// The body's XML, without what differs from run to run: ids, authors, dates and `xml:space`.
    pub fn body(&self, file: &str) -> String {
        let xml = self.part(file, "word/document.xml");
        let body = xml
            .split_once("<w:body>")
            .unwrap()
            .1
            .rsplit_once("<w:sectPr/></w:body>")
            .unwrap()
            .0;
        static VARYING: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#" (w14:paraId|w:id|w:author|w:date|w16du:dateUtc|xml:space)="[^"]*""#)
                .unwrap()
        });
        VARYING.replace_all(body, "").into_owned()
    }

    pub fn send(&mut self, line: impl AsRef<[u8]>) {
        self.process
            .stdin
            .as_mut()
            .unwrap()
            .write_all(&[line.as_ref(), b"\n"].concat())
            .unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut reply = String::new();
        self.replies.read_line(&mut reply).unwrap();
        assert!(reply.len() < 2 << 20, "a reply of {} bytes", reply.len());
        serde_json::from_str(&reply).expect("no reply")
    }

    pub fn exchange(&mut self, line: &str) -> Value {
        self.send(line);
        self.receive()
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// Another server on this one's folder, with every line waiting for it.
    pub fn rival(&self, lines: String) -> Child {
        let mut process = command()
            .env_remove("SOURCE_DATE_EPOCH")
            .args(&self.options)
            .arg("--documents")
            .arg(self.folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = process.stdin.take().unwrap();
        std::thread::spawn(move || input.write_all(lines.as_bytes()));
        process
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.exchange(
            &json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string(),
        )
    }

    /// The result, as JSON or else as a string; or the error object.
    pub fn try_call(&mut self, tool: &str, arguments: Value) -> Result<Value, Value> {
        let reply = self.request(
            "tools/call",
            json!({ "name": tool, "arguments": arguments }),
        );
        let block = &reply["result"]["content"][0];
        let text = block["text"]
            .as_str()
            .or(block["data"].as_str())
            .unwrap_or_else(|| panic!("{reply}"));
        let value = serde_json::from_str(text).unwrap_or_else(|_| json!(text));
        if reply["result"]["isError"] == true {
            Err(value["error"].clone())
        } else {
            Ok(value)
        }
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        match self.try_call(tool, arguments.clone()) {
            Ok(result) => result,
            Err(error) => panic!("{tool} {arguments}: {error}"),
        }
    }

    /// Asserts the error's code, and returns its message and hint.
    #[track_caller]
    pub fn fail(&mut self, tool: &str, arguments: Value, code: &str) -> String {
        let error = self
            .try_call(tool, arguments)
            .expect_err("the call succeeded");
        assert_eq!(error["code"], code, "{error}");
        assert_ne!(error["hint"], "");
        format!(
            "{} {}",
            error["message"].as_str().unwrap(),
            error["hint"].as_str().unwrap()
        )
    }

    #[track_caller]
    pub fn transform(
        &mut self,
        input: &str,
        output: &str,
        track: bool,
        operations: Value,
    ) -> Value {
        let operations = if operations.is_array() {
            operations
        } else {
            json!([operations])
        };
        self.call("document_transform", json!({ "inputFile": input, "outputFile": output, "track": track, "fresh": true, "overwrite": true, "operations": operations }))
    }

    /// Edits `in.docx` into `direct.docx` and `tracked.docx`, asserts both laws, and returns the direct edit's result.
    #[track_caller]
    pub fn edit(&mut self, operations: Value) -> Value {
        self.transform("in.docx", "tracked.docx", true, operations.clone());
        let result = self.transform("in.docx", "direct.docx", false, operations);
        assert_eq!(
            self.settled("tracked.docx", false),
            self.settled("in.docx", false),
            "rejecting {}",
            result["results"]
        );
        assert_eq!(
            self.settled("tracked.docx", true),
            self.settled("direct.docx", true),
            "accepting"
        );
        result
    }

    /// Asserts that an operation on `in.docx` fails and writes nothing. Returns the message and hint.
    #[track_caller]
    pub fn refuse(&mut self, operation: Value, code: &str) -> String {
        let text = self.fail("document_transform", json!({ "inputFile": "in.docx", "outputFile": "refused.docx", "operations": [operation] }), code);
        assert!(!self.path("refused.docx").exists());
        text
    }

    /// What a file holds once every change is accepted, or rejected. Leaves that in `settled.docx`.
    #[track_caller]
    pub fn settled(&mut self, file: &str, accept: bool) -> String {
        let operation = json!({ "op": if accept { "acceptChanges" } else { "rejectChanges" } });
        match self.try_call("document_transform", json!({ "inputFile": file, "outputFile": "settled.docx", "fresh": true, "overwrite": true, "operations": [operation] })) {
            Ok(_) => {}
            Err(error) if error["code"] == "NO_MATCH" => self.put("settled.docx", &self.bytes(file)),
            Err(error) => panic!("settling {file}: {error}"),
        }
        oracle::content(&self.bytes("settled.docx"))
    }

    pub fn elements(&mut self, file: &str, kind: &str, view: &str) -> Vec<Value> {
        let arguments = json!({ "inputFile": file, "detail": "full", "filter": { "kinds": [kind] }, "view": view, "limit": 5000 });
        self.call("document_inspect", arguments)["elements"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// Each paragraph of the final view, with its `markdown` too.
    pub fn paragraphs(&mut self, file: &str) -> Vec<Value> {
        let mut paragraphs = self.elements(file, "paragraph", "final");
        for (own, markdown) in paragraphs.iter_mut().zip(self.markdown(file)) {
            own["markdown"] = markdown.into();
        }
        paragraphs
    }

    pub fn markdown(&mut self, file: &str) -> Vec<String> {
        let arguments = json!({ "inputFile": file, "filter": { "kinds": ["paragraph"] }, "format": "markdown", "limit": 5000 });
        let elements = self.call("document_inspect", arguments)["elements"].take();
        elements
            .as_array()
            .unwrap()
            .iter()
            .map(|own| own["text"].as_str().unwrap().to_owned())
            .collect()
    }

    /// One field of every paragraph.
    pub fn each(&mut self, file: &str, view: &str, field: &str) -> Vec<String> {
        self.elements(file, "paragraph", view)
            .iter()
            .map(|paragraph| paragraph[field].as_str().unwrap_or("").to_owned())
            .collect()
    }

    pub fn texts(&mut self, file: &str) -> Vec<String> {
        self.each(file, "final", "text")
    }

    pub fn markup(&mut self, file: &str) -> Vec<String> {
        self.each(file, "markup", "text")
    }

    /// A red one.
    pub fn put_picture(&self, name: &str, width: u32, height: u32) {
        image::RgbImage::from_pixel(width, height, image::Rgb([200, 0, 0]))
            .save(self.path(name))
            .unwrap();
    }

    pub fn ids(&mut self, file: &str) -> Vec<String> {
        self.each(file, "final", "id")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // A failure is easier to study with its files.
        self.folder
            .disable_cleanup(std::env::var_os("KEEP_FILES").is_some());
        self.stop();
    }
}

pub fn warning_codes(result: &Value) -> Vec<&str> {
    result["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| warning["code"].as_str().unwrap())
        .collect()
}

/// A `tools/call`, as a line.
pub fn call_line(tool: &str, arguments: Value) -> String {
    format!(
        "{}\n",
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": tool, "arguments": arguments } })
    )
}
