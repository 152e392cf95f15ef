//! Stopping on SIGTERM.

use nix::sys::signal::Signal;

use crate::harness::{TestApp, Wire};

#[tokio::test]
async fn on_sigterm_requests_in_progress_finish_and_idle_connections_and_sockets_are_closed() {
    let mut app = TestApp::start().await;
    let (mut socket, _) = app.visitor.sign_up().await.join("hall").await;
    let mut idle = Wire::open(app.server.address).await;
    idle.send("HEAD /healthz HTTP/1.1\r\nHost: acme.localhost\r\n\r\n").await;
    assert_eq!(idle.status().await, Some(200));
    let in_progress = Wire::begin_sign_up(app.server.address).await;

    app.server.process.signal(Signal::SIGTERM);
    assert_eq!(idle.status().await, None);
    socket.expect_error("shutting_down", true).await;
    drop(socket);
    assert!(app.visitor.try_send(app.visitor.request("GET", "/readyz")).await.is_err());

    assert_eq!(in_progress.finish_sign_up().await, Some(201));
    let log = app.server.process.wait().await.success().stderr;
    assert!(!log.contains("outlasted"), "{log}");
    assert_eq!(app.installation.number("select count(*) from views.app_user").await, 2);
}
