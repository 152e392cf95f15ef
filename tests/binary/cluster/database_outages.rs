//! PostgreSQL restarts or hangs.

use std::{
    fs,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::PathBuf,
    process::{Command, Stdio},
};

use serde_json::json;

use super::{assert_converges, assert_retryable, retrying};
use crate::harness::{Installation, Player, Proxy, TestApp, Texture, sheets, texture_ids, until};

/// Local mode's server, worked from outside as its operator would.
struct Postgres {
    cluster: PathBuf,
    pg_ctl: PathBuf,
}

impl Postgres {
    fn of(installation: &Installation) -> Self {
        let cluster = installation.data_dir().join("postgres");
        let command_line = fs::read_to_string(cluster.join("postmaster.opts")).unwrap();
        let program = PathBuf::from(command_line.split(" \"").next().unwrap());
        Self { pg_ctl: program.with_file_name("pg_ctl"), cluster }
    }

    fn control(&self, action: &str, mode: &str) -> bool {
        let owner = fs::metadata(&self.cluster).unwrap();
        let mut pg_ctl = Command::new(&self.pg_ctl);
        pg_ctl.args([action, "--mode", mode, "-D"]).arg(&self.cluster).current_dir("/");
        pg_ctl.uid(owner.uid()).gid(owner.gid()).stdout(Stdio::null()).stderr(Stdio::null());
        pg_ctl.status().unwrap().success()
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.control("stop", "immediate");
    }
}

/// A server that has served its catalogue, a sheet and a player.
struct InUse {
    app: TestApp,
    crown: Texture,
    player: Player,
}

impl InUse {
    async fn new(app: TestApp) -> Self {
        let crown = app.admin.upload("hat", "Crown", sheets::numbered(1)).await;
        let player = app.visitor.sign_up().await;
        let in_use = Self { app, crown, player };
        in_use.assert_serves_catalogue_and_sheet().await;
        in_use
    }

    async fn assert_serves_catalogue_and_sheet(&self) {
        assert!(self.app.visitor.offered().await.contains(&self.crown.id));
        self.app.visitor.get(&self.crown.url).await.expect(200);
    }

    async fn assert_serves_only_what_is_cached(&self) {
        let Self { app, player, .. } = self;
        let query = [("part", "hat"), ("collection", "Tests"), ("name", "Cap")];
        let (read, sign_up, change, upload, audit, _) = tokio::join!(
            player.get("/api/v1/me"),
            app.visitor.post("/api/v1/auth/anonymous", json!({})),
            player.wear(&["body-2"]),
            app.admin.try_upload(&query, sheets::numbered(2)),
            app.admin.get("/api/v1/admin/audit"),
            async { player.knock("hall", json!({})).await.expect_error("unavailable", true).await },
        );
        for answer in [read, sign_up, change, upload, audit] {
            assert_retryable(answer, "unavailable");
        }
        self.assert_serves_catalogue_and_sheet().await;
    }

    async fn assert_recovers(&self, body: &str) {
        let Self { app, player, crown } = self;
        retrying(async || player.wear(&[body, &crown.id]).await).await.ok();
        let me = retrying(async || player.get("/api/v1/me").await).await.ok();
        assert_eq!(texture_ids(&me["avatar"]), [body, &crown.id]);
        until("it is ready", async || app.visitor.get("/readyz").await.status == 200).await;
    }
}

#[tokio::test]
async fn through_a_restart_of_postgresql_the_cache_is_served_the_rest_gets_503_and_all_recovers() {
    let app = TestApp::on(Installation::local()).await;
    let postgres = Postgres::of(&app.installation);
    let in_use = InUse::new(app).await;

    for (mode, body) in [("fast", "body-3"), ("immediate", "body-4")] {
        assert!(postgres.control("stop", mode));
        in_use.assert_serves_only_what_is_cached().await;
        assert!(postgres.control("restart", mode));
        in_use.assert_recovers(body).await;
    }
    in_use.app.installation.run(&["verify"]).await.success();
    drop(postgres);
}

async fn behind_a_proxy() -> (Proxy, TestApp) {
    let installation = Installation::new().await;
    let url = &installation.database().url;
    let proxy = Proxy::to(url);
    let app = TestApp::on(installation.with("DATABASE_URL", proxy.reroute(url))).await;
    (proxy, app)
}

#[tokio::test]
async fn while_postgresql_hangs_the_cache_is_served_the_rest_gets_503_and_all_recovers() {
    let (proxy, app) = behind_a_proxy().await;
    let in_use = InUse::new(app).await;
    let (mut walker, _) = in_use.player.join("hall").await;
    let (mut watcher, _) = in_use.app.visitor.sign_up().await.join("hall").await;

    proxy.hang();
    proxy.until_holding().await;
    in_use.assert_serves_only_what_is_cached().await;
    walker.move_to(7, 7).await;
    assert_eq!(watcher.expect("moved").await["users"][0]["x"], 7);

    proxy.resume();
    in_use.assert_recovers("body-3").await;
    assert_converges(&in_use.app.installation).await;
}

#[tokio::test]
async fn without_the_database_a_process_is_alive_and_ready_only_for_the_roles_that_work_from_memory() {
    let (proxy, app) = behind_a_proxy().await;
    let ready = json!({"command": "ready", "query": "ready", "projector": "ready", "gateway": "ready"});
    assert_eq!(retrying(async || app.visitor.get("/readyz").await).await.ok()["roles"], ready);

    proxy.cut();
    let probe = async |role: &str| app.visitor.get(&format!("/readyz?role={role}")).await;
    let (all, command, projector, query, gateway) = tokio::join!(
        app.visitor.get("/readyz"),
        probe("command"),
        probe("projector"),
        probe("query"),
        probe("gateway")
    );
    for answer in [all, command, projector] {
        assert_retryable(answer, "not_ready").naming("database");
    }
    for answer in [query, gateway] {
        assert_eq!(answer.ok()["warnings"], json!(["the database is not answering"]));
    }
    app.visitor.get("/healthz").await.expect(200);
}

#[tokio::test]
async fn a_write_whose_commit_went_unheard_is_stored_once() {
    let (proxy, app) = behind_a_proxy().await;
    let player = app.visitor.sign_up().await;
    let mut blocker = app.installation.connect().await;
    let lock = "begin; select from eventstore.streams where stream_id = 0 for update";
    sqlx::raw_sql(lock).execute(&mut blocker).await.unwrap();

    // The append waits for the lock, commits behind the hung proxy, and loses its connection with the reply.
    let lose_the_reply = async {
        let waiting = "select count(*) from pg_stat_activity
            where datname = current_database() and wait_event in ('transactionid', 'tuple')";
        until("the append waits", async || app.installation.number(waiting).await > 0).await;
        proxy.hang();
        sqlx::raw_sql("rollback").execute(&mut blocker).await.unwrap();
        until("the append ends", async || app.installation.number(waiting).await == 0).await;
        proxy.cut();
        proxy.resume();
    };
    let (answer, ()) = tokio::join!(retrying(async || player.wear(&["body-2"]).await), lose_the_reply);

    assert_eq!(answer.expect(200).position(), app.installation.head().await);
    assert_eq!(app.installation.count_events("AvatarChanged").await, 1);
}
