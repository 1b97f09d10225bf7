//! A server process, with a clock on each call.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

pub struct Server(Child, BufReader<ChildStdout>);

impl Server {
    pub fn start(binary: &str, folder: &Path) -> Result<Self> {
        Server::run(Command::new(binary).arg("--documents").arg(folder))
    }

    pub fn run(command: &mut Command) -> Result<Self> {
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let replies = BufReader::new(process.stdout.take().context("no stdout")?);
        let mut server = Server(process, replies);
        server.call("list_files", &json!({}))?;
        Ok(server)
    }

    /// The result's text, and the milliseconds until its line had arrived.
    pub fn call(&mut self, tool: &str, arguments: &Value) -> Result<(String, f64)> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": tool, "arguments": arguments } }).to_string() + "\n";
        let (began, mut line) = (Instant::now(), String::new());
        self.0
            .stdin
            .as_mut()
            .context("no stdin")?
            .write_all(request.as_bytes())?;
        self.1.read_line(&mut line)?;
        let (milliseconds, reply) = (
            began.elapsed().as_secs_f64() * 1000.0,
            serde_json::from_str::<Value>(&line)?,
        );
        let text = reply["result"]["content"][0]["text"]
            .as_str()
            .context("no result")?;
        ensure!(reply["result"]["isError"] != true, "{text}");
        Ok((text.to_owned(), milliseconds))
    }

    /// The most that it has held so far, as Linux counts it.
    pub fn peak_megabytes(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        let kilobytes = status
            .split("VmHWM:")
            .nth(1)
            .and_then(|rest| rest.split_whitespace().next());
        Ok(kilobytes.context("no peak")?.parse::<f64>()? / 1024.0)
    }

    pub fn elements(&mut self, kind: &str) -> Result<Vec<Value>> {
        let (mut found, mut offset) = (Vec::new(), json!(0));
        while offset.is_number() {
            let arguments = json!({ "inputFile": "in.docx", "filter": { "kinds": [kind] }, "offset": offset, "limit": 2000 });
            let page: Value = serde_json::from_str(&self.call("document_inspect", &arguments)?.0)?;
            found.extend(page["elements"].as_array().into_iter().flatten().cloned());
            offset = page["page"]["nextOffset"].clone();
        }
        Ok(found)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
