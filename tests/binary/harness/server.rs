//! One `wardrobe serve` process on a free port.

use std::net::SocketAddr;

use nix::sys::signal::Signal;

use super::{Client, Installation, Output, Process, Tenant, eventually, until};

pub(crate) struct Server {
    pub process: Process,
    pub address: SocketAddr,
    installation: Installation,
}

impl Server {
    pub(super) async fn start(installation: Installation) -> Self {
        Self::watch(installation.spawn(&["serve", "--listen", "127.0.0.1:0"]), installation).await
    }

    /// Waits for a `serve` process to say where it listens.
    pub(crate) async fn watch(mut process: Process, installation: Installation) -> Self {
        let address = eventually("the server announces itself", async || {
            assert!(process.is_running(), "the server ended before it served");
            let stdout = process.stdout();
            let (line, _) = stdout.split_once('\n')?;
            Some(line.strip_prefix("Wardrobe is serving at http://").expect(line).parse().unwrap())
        })
        .await;
        Self { process, address, installation }
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// A client with no credential, whose `Host` is the server's address.
    pub(crate) fn client(&self) -> Client {
        Client::new(self.address)
    }

    /// A client of the tenant with no credential, once this process knows the tenant.
    pub(crate) async fn visitor(&self, tenant: &Tenant) -> Client {
        let visitor = self.client().at_host(&tenant.host);
        // Each role has its own routes; without a credential or an upgrade, none of these does anything.
        let probes = [("GET", "/api/v1/me"), ("POST", "/api/v1/auth/refresh"), ("GET", "/api/v1/gateway")];
        for (method, path) in probes {
            until("the server knows the tenant", async || {
                let answer = visitor.send(visitor.request(method, path)).await;
                answer.status != 503 && !answer.text().contains("unknown_tenant")
            })
            .await;
        }
        visitor
    }

    pub(crate) async fn admin(&self, tenant: &Tenant) -> Client {
        self.visitor(tenant).await.bearing(&tenant.key)
    }

    pub(crate) fn log(&self) -> String {
        self.process.stderr()
    }

    /// `kill -9`.
    pub(crate) fn kill(&mut self) {
        self.process.kill();
    }

    /// Sends SIGTERM and waits for the end.
    pub(crate) async fn terminate(&mut self) -> Output {
        self.process.signal(Signal::SIGTERM);
        self.process.wait().await
    }

    pub(crate) fn freeze(&mut self) {
        self.process.signal(Signal::SIGSTOP);
    }

    pub(crate) fn thaw(&mut self) {
        self.process.signal(Signal::SIGCONT);
    }

    /// Kills it if it still runs, and starts it again at the same address, so that its clients go on working.
    pub(crate) async fn restart(&mut self) {
        self.kill();
        let process = self.installation.spawn(&["serve", "--listen", &self.address.to_string()]);
        *self = Self::watch(process, self.installation.clone()).await;
    }
}
