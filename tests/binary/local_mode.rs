//! With nothing configured, Wardrobe runs a private PostgreSQL.

use std::{
    fs,
    os::unix::{
        fs::{MetadataExt, chown},
        process::CommandExt,
    },
    process::Command,
};

use nix::{
    sys::signal::{Signal, kill, killpg},
    unistd::{Uid, User},
};

use crate::harness::{Installation, Process, Server, sheets, texture_ids, until};

const SERVE: [&str; 3] = ["serve", "--listen", "127.0.0.1:0"];

/// Serves, and then does as a terminal does on Ctrl-C: signals the whole foreground group.
async fn serve_until_ctrl_c(installation: &Installation, mut command: Command) {
    let mut server = Server::watch(Process::spawn(command.process_group(0)), installation.clone()).await;
    server.client().sign_up().await;
    let postgres = installation.private_postgres().unwrap();

    killpg(server.process.id(), Signal::SIGINT).unwrap();

    let output = server.process.wait().await.success();
    assert!(output.stdout.contains("admin-key create --tenant default"), "{output:?}");
    assert_eq!(installation.private_postgres(), None);
    until("PostgreSQL has ended", async || kill(postgres, None).is_err()).await;
}

#[tokio::test]
async fn ctrl_c_stops_everything() {
    // Under root, this shows that PostgreSQL is run as another user.
    let installation = Installation::local();
    serve_until_ctrl_c(&installation, installation.command(&SERVE)).await;
    assert_ne!(fs::metadata(installation.data_dir().join("postgres")).unwrap().uid(), 0);
}

#[tokio::test]
async fn an_ordinary_user_needs_no_setting_at_all() {
    let installation = Installation::local();
    let (home, built) = (installation.folder(), env!("CARGO_BIN_EXE_wardrobe"));
    // The checkout may be closed to other users.
    let program = home.join("wardrobe");
    fs::hard_link(built, &program).or_else(|_| fs::copy(built, &program).map(drop)).unwrap();
    let mut command = Command::new(program);
    command.args(SERVE).current_dir(home).env_clear().env("HOME", home);
    command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    if Uid::effective().is_root() {
        let nobody = User::from_name("nobody").unwrap().unwrap();
        chown(home, Some(nobody.uid.as_raw()), None).unwrap();
        command.uid(nobody.uid.as_raw()).gid(nobody.gid.as_raw());
    }
    let usual = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };

    serve_until_ctrl_c(&installation.with_data_dir(&format!("{usual}/wardrobe")), command).await;
}

#[tokio::test]
async fn data_and_tokens_survive_a_restart_and_kill_9() {
    let installation = Installation::local();
    let mut server = installation.serve().await;
    let admin = server.client().bearing(&installation.create_admin_key("default", "Me").await);
    let crown = admin.upload("hat", "Crown", sheets::numbered(1)).await;
    let player = admin.sign_up().await;
    player.wear(&["body-2", &crown.id]).await.ok();
    let expect_all_as_it_was = async || {
        assert_eq!(texture_ids(&player.me().await["avatar"]), ["body-2", &crown.id]);
        player.get(&crown.url).await.expect(200);
        assert_eq!(admin.get("/api/v1/admin/tenant").await.ok()["slug"], "default");
    };
    assert_eq!(fs::metadata(installation.data_dir().join("token-secret")).unwrap().mode() & 0o777, 0o600);

    server.terminate().await.success();
    server.restart().await;
    expect_all_as_it_was().await;

    // PostgreSQL outlives this, and is adopted.
    server.kill();
    server.restart().await;
    expect_all_as_it_was().await;

    // As after a power cut: its pid file and socket are left behind.
    server.kill();
    kill(installation.private_postgres().unwrap(), Signal::SIGKILL).unwrap();
    server.restart().await;
    expect_all_as_it_was().await;

    server.terminate().await.success();
    assert_eq!(installation.private_postgres(), None);
}

#[tokio::test]
async fn commands_work_without_a_server_and_beside_one() {
    // Too long for a socket's path, and with what a list of folders would split at.
    let installation = Installation::local().with_data_dir(&"données, ".repeat(12));
    installation.run(&["migrate"]).await.success();
    let early = installation.create_tenant("early").await;
    assert_eq!(installation.private_postgres(), None);

    let mut server = installation.serve().await;
    let late = installation.create_tenant("late").await;

    for tenant in [early, late] {
        assert_eq!(server.admin(&tenant).await.get("/api/v1/admin/tenant").await.ok()["id"], tenant.id);
    }
    server.terminate().await.success();
}
