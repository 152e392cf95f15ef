//! HTTP written by hand, for requests that stop halfway and clients that stop reading.

use std::net::SocketAddr;

use socket2::SockRef;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
};

use super::in_time;

pub(crate) struct Wire(pub TcpStream);

impl Wire {
    pub(crate) async fn open(address: SocketAddr) -> Self {
        Self(TcpStream::connect(address).await.unwrap())
    }

    /// A connection on which the kernel buffers kilobytes for a client that is not reading, not megabytes.
    pub(crate) async fn narrow(address: SocketAddr) -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_recv_buffer_size(4096).unwrap();
        SockRef::from(&socket).set_tcp_mss(536).unwrap();
        Self(socket.connect(address).await.unwrap())
    }

    /// A sign-up on the tenant `acme` whose body the server is now waiting for.
    pub(crate) async fn begin_sign_up(address: SocketAddr) -> Self {
        let mut wire = Self::open(address).await;
        wire.send("POST /api/v1/auth/anonymous HTTP/1.1\r\nHost: acme.localhost\r\n").await;
        wire.send("Content-Length: 2\r\nExpect: 100-continue\r\n\r\n").await;
        assert_eq!(wire.status().await, Some(100));
        wire
    }

    pub(crate) async fn finish_sign_up(mut self) -> Option<u16> {
        self.send("{}").await;
        self.status().await
    }

    pub(crate) async fn send(&mut self, text: &str) {
        self.0.write_all(text.as_bytes()).await.unwrap();
    }

    /// Reads the head of the next answer. None if the server closes instead.
    pub(crate) async fn status(&mut self) -> Option<u16> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            head.push(in_time("an answer or a close", self.0.read_u8()).await.ok()?.into());
        }
        Some(head.split(' ').nth(1).and_then(|status| status.parse().ok()).expect(&head))
    }
}
